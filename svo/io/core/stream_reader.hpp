#pragma once

#include <cstdint>
#include <functional>
#include <istream>
#include <string>
#include <string_view>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/input_file.hpp"

namespace voxstage {

/// Reads lines or values from first to last through a small buffer, for input that may be larger than what is
/// made of it. The file or stream must outlive the reader. A view that it returns lasts until the next call.
class StreamReader {
public:
    explicit StreamReader(const InputFile& file, std::uint64_t offset = 0);
    explicit StreamReader(std::istream& stream);
    StreamReader(const StreamReader&) = delete;
    StreamReader& operator=(const StreamReader&) = delete;

    /// The offset of the next byte.
    std::uint64_t position() const { return fetched_ - rest_.size(); }

    /// Throws Error rather than pass the end. `count` is at most kMaxLineBytes.
    std::string_view take(std::size_t count) {
        if (rest_.size() < count) refill();
        const std::string_view taken = ByteReader(rest_, "the file").take(count);
        rest_.remove_prefix(count);
        return taken;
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

    void refill();

    std::function<std::size_t(std::span<char>)> fetch_;  // Fills less than the span only at the end.
    std::string buffer_;
    std::string_view rest_;  // The part of the buffer that is not taken yet.
    std::uint64_t fetched_ = 0;
    std::uint64_t line_number_ = 0;
    bool has_ended_ = false;
};

}  // namespace voxstage
