#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace voxstage {

/// Some bytes of a file, or of memory, that are read only when they are wanted. A mesh's file is often larger
/// than the mesh, so it is never held whole. Copies are cheap, and any thread may read.
class ByteRange {
public:
    ByteRange() = default;
    static ByteRange of_file(const std::filesystem::path& path);
    static ByteRange of_bytes(std::string bytes);

    std::uint64_t size() const { return size_; }

    /// These throw Error if the bytes lie past the end, or the file has changed.
    ByteRange part(std::uint64_t offset, std::uint64_t size) const;
    std::string read() const;

private:
    struct Origin;

    std::shared_ptr<const Origin> origin_;
    std::uint64_t offset_ = 0;
    std::uint64_t size_ = 0;
};

/// Reads a range from front to back. What a call returns is valid until the next.
class RangeReader {
public:
    explicit RangeReader(ByteRange range = {}) : range_(std::move(range)) {}

    std::uint64_t left() const { return range_.size() - fetched_ + (window_.size() - next_); }
    double fraction_read() const {
        return 1 - static_cast<double>(left()) / static_cast<double>(range_.size() + 1);
    }

    /// At least `count` bytes, unless fewer are left. They stay unread.
    std::string_view peek(std::size_t count) {
        if (window_.size() - next_ < count) fetch(count);
        return {window_.data() + next_, window_.size() - next_};
    }

    /// Throws Error if there are fewer.
    std::string_view take(std::size_t count) {
        const std::string_view bytes = peek(count);
        if (bytes.size() < count) fail_short();
        next_ += count;
        return bytes.substr(0, count);
    }

    /// The bytes before the first that `is_end`, or all that are left.
    template <class IsEnd>
    std::string_view take_until(IsEnd is_end) {
        for (std::size_t length = 0;;) {
            const std::string_view bytes = peek(2 * length + 1);
            while (length < bytes.size() && !is_end(bytes[length])) ++length;
            if (length < bytes.size() || length == left()) return take(length);
        }
    }

    [[noreturn]] static void fail_short();

private:
    void fetch(std::size_t count);

    ByteRange range_;
    std::uint64_t fetched_ = 0;
    std::string window_;
    std::size_t next_ = 0;
};

}  // namespace voxstage
