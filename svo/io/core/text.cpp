#include "svo/io/core/text.hpp"

#include <algorithm>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

std::string_view unquote(std::string_view field) {
    const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
    return quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

/// How far the quotes reach that open `line`'s first field, or 0. A quote within them is written twice.
std::size_t quoted_length(std::string_view line, char separator) {
    std::size_t open = 0;
    while (open < line.size() && is_blank(line[open]) && line[open] != separator) ++open;
    if (open == line.size() || line[open] != '"') return 0;
    std::size_t close = line.find('"', open + 1);
    while (close != std::string_view::npos && line.substr(close).starts_with("\"\""))
        close = line.find('"', close + 2);
    return close == std::string_view::npos ? 0 : close;
}

/// A number, what was meant as one, or what tools write for a missing one.
bool is_value(std::string_view field) {
    return field.find_first_of("0123456789+-.#") == 0 || parse_number<double>(field) || field == "NA" ||
           field == "None" || lower_case(field) == "null";
}

/// Whatever separates them.
bool opens_with_three_numbers(std::string_view text) {
    for (int i = 0; i < 3; ++i) {
        const std::string_view word = text.substr(0, text.find_first_of(",; \t|"));
        if (!parse_number<double>(word)) return false;
        text = trim(text.substr(std::min(word.size() + 1, text.size())));
    }
    return true;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
    }
    return lower;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kLength = 60;
    std::string start(text.substr(0, kLength));
    for (char& c : start) {
        if (c < ' ' || c > '~') c = c == '\t' ? ' ' : '?';
    }
    return text.size() > kLength ? start + "..." : start;
}

std::string_view json_cause(const std::exception& error) {
    const std::string_view message = error.what();
    return message.substr(message.find("] ") + 2);
}

std::string_view without_byte_order_mark(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw failure("this is UTF-16 text; save it as UTF-8");
    }
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view take_line(std::string_view& text) {
    const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

bool is_comment(std::string_view text) {
    if (!text.starts_with('#')) return false;
    for (const char* error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}) {
        if (text.starts_with(error)) return false;
    }
    return true;
}

char find_separator(std::string_view line) {
    for (const char separator : {';', ',', '\t', '|'}) {
        if (line.find(separator) != std::string_view::npos) return separator;
    }
    return ' ';
}

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
    fields.clear();
    while (!line.empty()) {
        if (separator == ' ') line = trim(line);
        const std::string_view::const_iterator from = line.begin() + quoted_length(line, separator);
        const auto end = separator == ' ' ? std::find_if(from, line.end(), is_blank)
                                          : std::find(from, line.end(), separator);
        fields.push_back(unquote(trim({line.begin(), end})));
        line = {end == line.end() ? end : end + 1, line.end()};
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

bool is_heading(const std::vector<std::string_view>& fields, char separator, std::size_t columns) {
    const auto values = static_cast<std::size_t>(std::ranges::count_if(fields, is_value));
    const bool opens_with_number = parse_number<double>(fields.front()).has_value();
    if ((opens_with_number && separator != ' ') || opens_with_three_numbers(fields.front())) return false;
    if (!opens_with_number && fields.size() < columns) return true;
    return 2 * values < fields.size() + (fields.size() < columns ? 1 : 0);
}

}  // namespace voxstage
