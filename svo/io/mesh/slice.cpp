#include "svo/io/mesh/slice.hpp"

#include <algorithm>
#include <fstream>

#include "svo/io/core/input_file.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

/// A file is opened for each read, since a model may name more files than a process can hold open.
struct Slice::Origin {
    std::filesystem::path path;  // Empty for bytes in memory.
    std::filesystem::file_time_type written;
    std::string bytes;
};

Slice Slice::of_file(const std::filesystem::path& path) {
    std::error_code error;
    Slice slice;
    slice.origin_ = std::make_shared<Origin>(Origin{path, std::filesystem::last_write_time(path, error), {}});
    slice.size_ = regular_file_size(path);
    return slice;
}

Slice Slice::of_bytes(std::string bytes) {
    Slice slice;
    slice.size_ = bytes.size();
    slice.origin_ = std::make_shared<Origin>(Origin{{}, {}, std::move(bytes)});
    return slice;
}

Slice Slice::part(std::uint64_t offset, std::uint64_t size) const {
    if (offset > size_ || size > size_ - offset) SliceReader::fail_short();
    Slice slice = *this;
    slice.offset_ += offset;
    slice.size_ = size;
    return slice;
}

std::string Slice::read() const {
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

void SliceReader::fail_short() {
    throw failure("the file ends early: it is cut short or damaged");
}

void SliceReader::fetch(std::size_t count) {
    constexpr std::size_t kLeastBytes = 256 << 10;
    const std::uint64_t size =
        std::min<std::uint64_t>(std::max(count, kLeastBytes), slice_.size() - fetched_);
    if (size == 0) return;
    window_.erase(0, next_).append(slice_.part(fetched_, size).read());
    next_ = 0;
    fetched_ += size;
}

}  // namespace voxstage
