#include "app/files/interruptible_stream.hpp"

#include <cerrno>
#include <cstring>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "app/common/signals.hpp"
#include "svo/util/error.hpp"
#include "voxstage/error.hpp"

namespace voxstage {

InterruptibleStream::InterruptibleStream(const std::filesystem::path& path)
    : std::istream(this),
      buffer_(1 << 16),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw voxstage::failure("cannot read: {}", std::strerror(errno));
    exceptions(badbit);  // Lets those of underflow() through.
}

InterruptibleStream::~InterruptibleStream() {
    close(descriptor_);
}

std::streambuf::int_type InterruptibleStream::underflow() {
    constexpr int kLookAgainMs = 50;  // The signal may go to another thread, or come just before the wait.
    pollfd input{descriptor_, POLLIN, 0};
    while (!has_deferred_signal() && poll(&input, 1, kLookAgainMs) <= 0) continue;
    const ssize_t count = has_deferred_signal() ? 0 : ::read(descriptor_, buffer_.data(), buffer_.size());
    // Ctrl-C ends the program that feeds us too, which must not pass for the end of the data.
    if (has_deferred_signal()) throw Cancelled();
    if (count < 0) throw voxstage::failure("cannot read: {}", std::strerror(errno));
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count == 0 ? std::char_traits<char>::eof() : std::char_traits<char>::to_int_type(buffer_.front());
}

}  // namespace voxstage
