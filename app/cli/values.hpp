#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "app/cli/command.hpp"

// The values of options. A bad one throws a UsageError that says what was expected.
namespace voxstage {

/// Keeps a camera's squared distances well within a float.
inline constexpr double kLargestNumber = 1e15;

std::vector<std::string_view> split(std::string_view text, char separator);

std::int64_t parse_integer(std::string_view text, std::int64_t least, std::int64_t most);
double parse_real(std::string_view text, double least = -kLargestNumber, double most = kLargestNumber);
double parse_positive(std::string_view text);
glm::dvec3 parse_vector(std::string_view text);
glm::ivec2 parse_size(std::string_view text);

/// The index of `text` among `choices`, which are written "a|b|c". Letter case does not matter.
int parse_choice(std::string_view text, std::string_view choices);

/// The names of a table's rows, for parse_choice() and the help.
template <class Table>
std::string choices_of(const Table& table) {
    std::string choices;
    for (const auto& row : table) choices.append(choices.empty() ? "" : "|").append(row.name);
    return choices;
}

bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// A file to write, whose extension must be among `extensions`, which are written ".a|.b".
std::filesystem::path parse_output(std::string_view text, std::string_view extensions);

/// Throws unless a file can be put at each of `paths` that is not empty, and none is named twice or is one of
/// `inputs`. It leaves nothing behind.
void require_outputs(const std::vector<std::filesystem::path>& paths,
                     const std::vector<std::filesystem::path>& inputs = {});

// Makers of an Option's `take`. `to` must outlive the result.

template <class T>
Take take_text(T& to) {
    return [&to](std::string_view text) { to = std::string(text); };
}

template <class T>
Take take_integer(T& to, std::int64_t least, std::int64_t most) {
    return
        [&to, least, most](std::string_view text) { to = static_cast<T>(parse_integer(text, least, most)); };
}

template <class T>
Take take_real(T& to, double least, double most = kLargestNumber) {
    return [&to, least, most](std::string_view text) { to = static_cast<T>(parse_real(text, least, most)); };
}

template <class T, class Parse>
Take take(T& to, Parse parse) {
    return [&to, parse](std::string_view text) { to = parse(text); };
}

/// `choices` are in the order of the enumeration.
template <class Enum>
Take take_choice(Enum& to, std::string choices) {
    return [&to, choices = std::move(choices)](std::string_view text) {
        to = static_cast<Enum>(parse_choice(text, choices));
    };
}

inline Take take_output(std::filesystem::path& to, std::string_view extensions) {
    return [&to, extensions](std::string_view text) { to = parse_output(text, extensions); };
}

}  // namespace voxstage
