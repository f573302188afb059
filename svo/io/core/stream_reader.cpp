#include "svo/io/core/stream_reader.hpp"

#include <algorithm>
#include <utility>

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

bool StreamReader::next_line(std::string_view& line) {
    // With this much in hand, neither a line nor its CRLF is split between two reads.
    std::string_view rest = peek(kMaxLineBytes + 2);
    if (rest.empty()) return false;
    line = take_line(rest);
    next_ = buffer_.size() - rest.size();
    if (++line_number_ == 1) line = without_byte_order_mark(line);
    if (line.size() > kMaxLineBytes)
        throw failure("line {} is over {} bytes long", line_number_, kMaxLineBytes);
    return true;
}

void StreamReader::fetch(std::size_t count) {
    constexpr std::size_t kBlockBytes = 1 << 18;
    std::size_t size = std::max(count, kBlockBytes);
    if (file_) size = std::min<std::uint64_t>(size, file_->size() - fetched_);
    if (size == 0 || (!file_ && !*stream_)) return;
    require_memory(static_cast<double>(size), "reading the file");
    const std::size_t kept = buffer_.erase(0, std::exchange(next_, 0)).size();
    buffer_.resize(kept + size);
    if (file_) {
        file_->read(fetched_, {&buffer_[kept], size});
    } else {
        if (stream_->read(&buffer_[kept], static_cast<std::streamsize>(size)).bad())
            throw failure("cannot read");
        buffer_.resize(kept + stream_->gcount());
    }
    fetched_ += buffer_.size() - kept;
}

}  // namespace voxstage
