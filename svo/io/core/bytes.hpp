#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "svo/util/error.hpp"

namespace voxstage {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

/// The value at `bytes`, which need not be aligned.
template <class T>
T load_value(const char* bytes, bool big_endian = false) {
    std::array<char, sizeof(T)> copy;
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (big_endian) std::reverse(copy.begin(), copy.end());
    return std::bit_cast<T>(copy);
}

template <class... T>
void append_values(std::string& bytes, const T&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof(T)), ...);
}

/// Appends a 32-bit length and the text.
inline void append_string(std::string& bytes, std::string_view text) {
    append_values(bytes, static_cast<std::uint32_t>(text.size()));
    bytes.append(text);
}

/// Reads values from bytes in order, and throws Error rather than pass the end.
class ByteReader {
public:
    /// `what` names the bytes in that error, as in "the file". It must outlive the reader.
    ByteReader(std::string_view bytes, std::string_view what) : rest_(bytes), what_(what) {}

    bool at_end() const { return rest_.empty(); }
    std::string_view rest() const { return rest_; }

    /// The bytes of `count` items.
    std::string_view take(std::uint64_t count, std::size_t item_size = 1) {
        if (count > rest_.size() / item_size)
            throw failure("{} ends early: it is cut short or damaged", what_);
        const std::string_view taken = rest_.substr(0, count * item_size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    template <class T>
    T read() {
        return load_value<T>(&take(sizeof(T)).front());
    }

    template <class T>
    T read_big_endian() {
        return load_value<T>(&take(sizeof(T)).front(), true);
    }

    /// Seven bits a byte, the lowest first, for as long as the eighth is set.
    std::uint32_t read_varint() {
        std::uint32_t value = 0;
        for (int shift = 0; shift < 32; shift += 7) {
            const auto byte = read<std::uint8_t>();
            value |= (byte & 0x7FU) << shift;
            if (byte < 0x80) return value;
        }
        throw failure("{} holds a number of over 32 bits", what_);
    }

    /// What append_string() wrote.
    std::string_view read_string() { return take(read<std::uint32_t>()); }

private:
    std::string_view rest_;
    std::string_view what_;
};

}  // namespace voxstage
