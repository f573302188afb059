#include "svo/io/core/stream_reader.hpp"

#include <algorithm>

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

StreamReader::StreamReader(const InputFile& file, std::uint64_t offset) : fetched_(offset) {
    fetch_ = [this, &file](std::span<char> to) {
        to = to.first(std::min<std::uint64_t>(to.size(), file.size() - fetched_));
        file.read(fetched_, to);
        return to.size();
    };
}

StreamReader::StreamReader(std::istream& stream) {
    fetch_ = [&stream](std::span<char> to) {
        if (stream.read(to.data(), std::ssize(to)).bad()) throw failure("cannot read");
        return static_cast<std::size_t>(stream.gcount());
    };
}

bool StreamReader::next_line(std::string_view& line) {
    // With this much in hand, neither a line nor its CRLF is split between two reads.
    if (rest_.size() < kMaxLineBytes + 2) refill();
    if (rest_.empty()) return false;
    line = take_line(rest_);
    if (++line_number_ == 1) line = without_byte_order_mark(line);
    if (line.size() > kMaxLineBytes)
        throw failure("line {} is over {} bytes long", line_number_, kMaxLineBytes);
    return true;
}

void StreamReader::refill() {
    constexpr std::size_t kBlockBytes = 1 << 18;
    if (has_ended_) return;
    const std::size_t kept = rest_.size();
    buffer_.erase(0, buffer_.size() - kept);
    buffer_.resize(kept + kBlockBytes);
    const std::size_t count = fetch_({&buffer_[kept], kBlockBytes});
    has_ended_ = count < kBlockBytes;
    buffer_.resize(kept + count);
    fetched_ += count;
    rest_ = buffer_;
}

}  // namespace voxstage
