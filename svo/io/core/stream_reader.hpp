#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/input_file.hpp"

namespace voxstage {

/// Reads lines or values from first to last through a small buffer, for input that may be larger than what is
/// made of it. A view that it returns lasts until the next call. A copy reads on from the same place in a
/// file.
class StreamReader {
public:
    explicit StreamReader(InputFile file, std::uint64_t offset = 0)
        : file_(std::move(file)), fetched_(offset) {}

    /// The stream must outlive the reader.
    explicit StreamReader(std::istream& stream) : stream_(&stream) {}

    /// The offset of the next byte.
    std::uint64_t position() const { return fetched_ - (buffer_.size() - next_); }

    /// These two are only for files.
    std::uint64_t left() const { return file_->size() - position(); }
    double fraction_read() const { return double(position()) / double(file_->size() + 1); }

    /// At least `count` bytes, unless fewer are left. They stay unread.
    std::string_view peek(std::size_t count) {
        if (buffer_.size() - next_ < count) fetch(count);
        return {buffer_.data() + next_, buffer_.size() - next_};
    }

    /// Throws Error rather than pass the end.
    std::string_view take(std::size_t count) {
        const std::string_view bytes = peek(count);
        if (bytes.size() < count) fail_cut_short();
        next_ += count;
        return bytes.substr(0, count);
    }

    /// The bytes before the first that `is_end`, or all that are left.
    template <class IsEnd>
    std::string_view take_until(IsEnd is_end) {
        for (std::size_t length = 0;;) {
            const std::string_view bytes = peek(2 * length + 1);
            const bool is_all = bytes.size() == length;
            while (length < bytes.size() && !is_end(bytes[length])) ++length;
            if (length < bytes.size() || is_all) return take(length);
        }
    }

    template <class T>
    T read() {
        return load_value<T>(&take(sizeof(T)).front());
    }

    /// False at the end. The line is without its ending, or a byte order mark.
    bool next_line(std::string_view& line);
    std::uint64_t line_number() const { return line_number_; }

private:
    static constexpr std::size_t kMaxLineBytes = 1 << 16;

    void fetch(std::size_t count);

    std::optional<InputFile> file_;
    std::istream* stream_ = nullptr;
    std::string buffer_;
    std::size_t next_ = 0;  // In the buffer.
    std::uint64_t fetched_ = 0;
    std::uint64_t line_number_ = 0;
};

}  // namespace voxstage
