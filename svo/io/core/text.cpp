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
    for (const char separator : {';', ',', '\t'}) {
        if (line.find(separator) != std::string_view::npos) return separator;
    }
    return ' ';
}

void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields) {
    fields.clear();
    while (!line.empty()) {
        if (separator == ' ') line = trim(line);
        const auto end = separator == ' ' ? std::find_if(line.begin(), line.end(), is_blank)
                                          : std::find(line.begin(), line.end(), separator);
        fields.push_back(unquote(trim({line.begin(), end})));
        line = {end == line.end() ? end : end + 1, line.end()};
    }
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace voxstage
