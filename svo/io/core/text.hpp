#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxstage {

/// Of ASCII letters only.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// The start of some text from a file, made safe to print in a message.
std::string excerpt(std::string_view text);

/// What the JSON library found wrong, without its error code.
std::string_view json_cause(const std::exception& error);

/// Drops a UTF-8 byte order mark. Throws Error at that of UTF-16.
std::string_view without_byte_order_mark(std::string_view text);

/// Removes the first line from `text` and returns it. A line ends with LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Whether `text` starts with a # that is not a spreadsheet's error value, such as #N/A.
bool is_comment(std::string_view text);

/// The first of semicolon, comma, tab and bar that `line` holds; else a space.
char find_separator(std::string_view line);

/// Fields lose their padding and quotes, and empty ones at the end are dropped. A space as the separator
/// stands for any run of spaces and tabs. Within quotes, a separator is text.
void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields);

/// Whether the fields of a line above a table of `columns` numbers are a title or names, such as "Scan 3". A
/// row with a mistake in it, such as "1,2,x", is not, since skipping that would hide the mistake.
bool is_heading(const std::vector<std::string_view>& fields, char separator, std::size_t columns);

/// The number that is all of `text`. Integers may name a base.
template <class T, class... Base>
std::optional<T> parse_number(std::string_view text, Base... base) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace voxstage
