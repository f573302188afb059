#include "svo/io/mesh/byte_range.hpp"

#include <algorithm>
#include <fstream>

#include "svo/io/core/input_file.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

/// A file is opened for each read, since a model may name more files than a process can hold open.
struct ByteRange::Origin {
    std::filesystem::path path;  // Empty for bytes in memory.
    std::filesystem::file_time_type written;
    std::string bytes;
};

ByteRange ByteRange::of_file(const std::filesystem::path& path) {
    std::error_code error;
    ByteRange range;
    range.origin_ = std::make_shared<Origin>(Origin{path, std::filesystem::last_write_time(path, error), {}});
    range.size_ = regular_file_size(path);
    return range;
}

ByteRange ByteRange::of_bytes(std::string bytes) {
    ByteRange range;
    range.size_ = bytes.size();
    range.origin_ = std::make_shared<Origin>(Origin{{}, {}, std::move(bytes)});
    return range;
}

ByteRange ByteRange::part(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset) RangeReader::fail_short();
    ByteRange range = *this;
    range.offset_ += offset;
    range.size_ = size;
    return range;
}

std::string ByteRange::read() const {
    if (size_ == 0) return {};
    require_memory(static_cast<double>(size_), "reading the file");
    if (origin_->path.empty()) return origin_->bytes.substr(offset_, size_);
    std::string bytes(size_, '\0');
    std::ifstream file(origin_->path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(offset_)).read(bytes.data(), std::ssize(bytes));
    std::error_code error;
    if (!file || std::filesystem::last_write_time(origin_->path, error) != origin_->written)
        throw failure("the file changed while it was being read");
    return bytes;
}

void RangeReader::fail_short() {
    throw failure("the file ends early: it is cut short or damaged");
}

void RangeReader::fetch(std::size_t count) {
    constexpr std::size_t kLeastBytes = 256 << 10;
    const std::uint64_t size =
        std::min<std::uint64_t>(std::max(count, kLeastBytes), range_.size() - fetched_);
    if (size == 0) return;
    window_.erase(0, next_).append(range_.part(fetched_, size).read());
    next_ = 0;
    fetched_ += size;
}

}  // namespace voxstage
