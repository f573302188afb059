#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "svo/io/core/stream_reader.hpp"

namespace voxstage {

/// Spaces and control characters, such as the Ctrl-Z that ends a file from DOS.
constexpr bool is_gap(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

/// A number as mesh exporters print them: also with a decimal comma, as C or Fortran source has it, or as
/// Windows spells NaN.
std::optional<double> parse_mesh_number(std::string_view word);

/// The number that a malformed word starts with, such as 3.1 in "3.1+e2", and how many bytes it has, or 0.
std::pair<double, std::size_t> leading_number(std::string_view word);

/// For the warning about what follows such a number.
inline constexpr const char* kEndsOfNumbers = "the ends of malformed numbers";

/// The lines of OBJ, MTL and STL text: a keyword and its words. Blank lines are skipped, a backslash at the
/// end joins the next line, and a # or a lone // starts a comment.
class Statements {
public:
    explicit Statements(InputFile text);

    /// Moves to the next statement; false at the end.
    bool next();

    /// In lower case. A line that is all comment has its first word here, # included.
    std::string_view keyword() const { return keyword_; }

    /// All that follows the keyword, with any comment: for names, which may hold spaces and #.
    std::string_view text() const { return text_; }

    /// What follows the keyword, up to any comment.
    std::span<const std::string_view> words();

    /// The word at `index` of words(), which must be there and be a number.
    double number(std::size_t index);

    /// The same, but the number that a malformed word starts with will do, and is counted.
    double number_or_start(std::size_t index);
    std::uint64_t malformed_numbers() const { return malformed_numbers_; }

    /// Whether the file ends within this line, as one does that is cut short.
    bool unended() const { return unended_; }

    double fraction_read() const { return reader_.fraction_read(); }

    /// Throws an Error that names and quotes the line.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    bool append_line();

    StreamReader reader_;
    std::uint64_t lines_read_ = 0;
    std::uint64_t malformed_numbers_ = 0;
    std::string line_;
    std::string keyword_;
    std::string_view text_;
    std::vector<std::string_view> words_;
    bool unended_ = false;
};

}  // namespace voxstage
