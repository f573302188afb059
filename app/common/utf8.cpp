#include "app/common/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include <fmt/format.h>

#include "svo/io/core/text.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kEscapeLength = 4;

/// The length of the character that `bytes` starts with, or 0 if it starts with none.
std::size_t character_length(std::string_view bytes) {
    const auto first = static_cast<std::uint8_t>(bytes.front());
    const std::size_t length = std::countl_one(first);
    if (length == 0) return 1;
    if (length == 1 || length > std::min<std::size_t>(bytes.size(), 4)) return 0;
    std::uint32_t code = first & (0x7FU >> length);
    for (const char byte : bytes.substr(1, length - 1)) {
        if (std::countl_one(static_cast<std::uint8_t>(byte)) != 1) return 0;
        code = code << 6 | (byte & 0x3F);
    }
    constexpr std::array<std::uint32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x1'0000};
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= kLeastOfLength[length] && code <= 0x10'FFFF && !is_surrogate ? length : 0;
}

/// The byte that `text` starts by escaping, if it does. Of ASCII, only the backslash is ever escaped.
std::optional<char> escaped_byte(std::string_view text) {
    if (!text.starts_with("\\x") || text.size() < kEscapeLength) return std::nullopt;
    const std::uint8_t byte = parse_number<std::uint8_t>(text.substr(2, 2), 16).value_or(0);
    return byte >= 0x80 || byte == '\\' ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

std::string escape(std::string_view bytes, bool reversibly) {
    std::string text;
    while (!bytes.empty()) {
        const std::size_t length = reversibly && escaped_byte(bytes) ? 0 : character_length(bytes);
        text += bytes.substr(0, length);
        if (length == 0) text += fmt::format("\\x{:02X}", static_cast<std::uint8_t>(bytes.front()));
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
    return escape(bytes, false);
}

std::string escape_bytes(std::string_view bytes) {
    return escape(bytes, true);
}

std::string unescape_bytes(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const std::optional<char> byte = escaped_byte(text);
        bytes += byte.value_or(text.front());
        text.remove_prefix(byte ? kEscapeLength : 1);
    }
    return bytes;
}

}  // namespace voxstage
