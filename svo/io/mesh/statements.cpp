#include "svo/io/mesh/statements.hpp"

#include <algorithm>
#include <cmath>

#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// Removes the first word from `text` and returns it.
std::string_view take_word(std::string_view& text) {
    const auto first = std::find_if_not(text.begin(), text.end(), [](char c) { return is_gap(c); });
    const auto end = std::find_if(first, text.end(), [](char c) { return is_gap(c); });
    text = {end, text.end()};
    return {first, end};
}

}  // namespace

std::optional<double> parse_mesh_number(std::string_view word) {
    if (const auto number = parse_number<double>(word)) return number;
    if (word.starts_with("1.#") || word.starts_with("-1.#")) return NAN;
    if (word.ends_with(',') || word.ends_with(';')) word.remove_suffix(1);
    std::string plain = lower_case(word);
    std::ranges::replace(plain, ',', '.');
    std::ranges::replace(plain, 'd', 'e');
    if (plain.find('.') != std::string::npos) {
        if (plain.ends_with('f')) plain.pop_back();
        // Fortran drops the E before an exponent of three digits.
        const std::size_t sign = plain.find_first_not_of("0123456789", plain.find('.') + 1);
        if (sign != std::string::npos && sign + 4 == plain.size() &&
            (plain[sign] == '-' || plain[sign] == '+'))
            plain.insert(sign, "e");
    }
    if (const auto number = parse_number<double>(plain)) return number;
    // What is left may be too small for a double.
    const std::size_t exponent = plain.find("e-");
    const bool is_tiny = exponent != std::string::npos && parse_number<double>(plain.substr(0, exponent)) &&
                         parse_number<std::uint32_t>(plain.substr(exponent + 2));
    return is_tiny ? std::optional(0.0) : std::nullopt;
}

std::pair<double, std::size_t> leading_number(std::string_view word) {
    double value = 0;
    const char* first = word.data() + (word.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(first, word.data() + word.size(), value);
    return {value, error == std::errc() ? end - word.data() : 0};
}

Statements::Statements(InputFile text) : reader_(std::move(text)) {
    without_byte_order_mark(reader_.peek(2));  // Refuses UTF-16.
}

/// Returns whether the statement goes on in the next line.
bool Statements::append_line() {
    std::string_view line = reader_.take_until([](char c) { return c == '\n' || c == '\r'; });
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // On any line, as files get joined.
    while (!line.empty() && is_gap(line.back())) line.remove_suffix(1);
    line_ += line;
    // A comment may well end with the name of a Windows folder.
    const bool continued = line.ends_with('\\') && line.find('#') == std::string_view::npos;
    ++lines_read_;
    unended_ = reader_.left() == 0;
    if (!unended_) reader_.take(reader_.peek(2).starts_with("\r\n") ? 2 : 1);
    if (!continued || reader_.left() == 0) return false;
    line_.back() = ' ';
    return true;
}

bool Statements::next() {
    words_.clear();
    while (reader_.left() > 0) {
        line_.clear();
        while (append_line()) continue;
        text_ = line_;
        const std::string_view keyword = take_word(text_);
        if (keyword.empty()) continue;
        keyword_ = lower_case(keyword);
        text_ = trim(text_);
        return true;
    }
    return false;
}

std::span<const std::string_view> Statements::words() {
    if (!words_.empty()) return words_;
    for (std::string_view rest = text_; !rest.empty();) {
        const std::string_view word = take_word(rest);
        if (word == "//") break;
        const std::size_t comment = word.find('#');
        if (comment == std::string_view::npos || word.substr(0, comment).ends_with("1.")) {
            words_.push_back(word);
            continue;
        }
        if (comment > 0) words_.push_back(word.substr(0, comment));
        break;
    }
    return words_;
}

double Statements::number(std::size_t index) {
    if (index >= words().size()) fail("a number is missing");
    const auto value = parse_mesh_number(words_[index]);
    if (!value) fail(fmt::format("\"{}\" is not a number", excerpt(words_[index])));
    return *value;
}

double Statements::number_or_start(std::size_t index) {
    if (index < words().size() && !unended_) {
        if (const auto value = parse_mesh_number(words_[index])) return *value;
        if (const auto [value, length] = leading_number(words_[index]); length > 0) {
            ++malformed_numbers_;
            return value;
        }
    }
    return number(index);
}

void Statements::fail(std::string_view cause) const {
    throw failure("{}line {}, \"{}\": {}",
                  unended_ ? "the file is cut short or damaged in its last line: " : "", lines_read_,
                  excerpt(trim(line_)), cause);
}

}  // namespace voxstage
