// Goxel's text format: a line "x y z rrggbb" for each voxel, and comments that start with #.

#include <array>
#include <cmath>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/points/voxel_records.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

int parse_coordinate(std::string_view field) {
    // As a double, because NumPy and spreadsheets write whole numbers as "3.0" or "3e+00".
    const std::optional<double> value = parse_number<double>(field);
    if (!value || *value != std::floor(*value)) throw failure("\"{}\" is not a whole number", excerpt(field));
    if (std::abs(*value) > kMaxCoordinate)
        throw failure("{} is past the limit of {}", *value, kMaxCoordinate);
    return static_cast<int>(*value);
}

Attribute parse_colour(std::string_view field) {
    const std::string_view digits = field.substr(field.starts_with('#') ? 1 : 0);
    const auto rgb = parse_number<std::uint32_t>(digits, 16);
    if (!rgb || digits.size() != 6 || digits.starts_with('+')) {
        throw failure("\"{}\" is not a colour of six hexadecimal digits", excerpt(field));
    }
    return from_rgb(*rgb);
}

/// Splits a line without its comment, which may hold any separator. Returns the separator.
char split_voxel_line(std::string_view line, std::vector<std::string_view>& fields) {
    constexpr int kMostHashes = 5;  // Past one in each field, it can only be a comment.
    std::size_t hash = line.find('#');
    for (int tried = 1;; hash = line.find('#', hash + 1), ++tried) {
        const std::string_view data = line.substr(0, hash);
        const char found = find_separator(data);
        const char separator = found == '\t' ? ' ' : found;
        split_fields(data, separator, fields);
        if (hash == std::string_view::npos || tried == kMostHashes) return separator;
        const bool starts_colour = fields.size() == 3;
        if (!starts_colour && is_comment(line.substr(hash))) return separator;
    }
}

/// Names say nothing, unless they put the axes in another order.
void check_heading(const std::vector<std::string_view>& fields) {
    for (std::size_t i = 0; i < fields.size() && fields.size() == 4; ++i) {
        const std::string name = lower_case(fields[i]);
        if (name.size() == 1 && name >= "x" && name <= "z" && name[0] != "xyz "[i])
            throw failure("the columns must be in the order x, y, z, colour");
    }
}

}  // namespace

SceneData read_txt(const InputFile& file, const LoadOptions& options, Progress& progress) {
    std::vector<Voxel> voxels;
    std::vector<std::string_view> fields;
    std::string unless_voxels_follow;  // What is wrong with the last title.
    StreamReader reader(file);
    for (std::string_view line; reader.next_line(line);) {
        const std::uint64_t number = reader.line_number();
        if (number % 65536 == 0) progress.report("reading", reader.fraction_read());
        const char separator = split_voxel_line(line, fields);
        if (fields.empty()) continue;
        const auto unexpected = [&] {
            return fmt::format(R"(expected "x y z rrggbb", found "{}")", excerpt(line));
        };
        try {
            if (voxels.empty() && is_heading(fields, separator, 4)) {
                check_heading(fields);
                const bool is_header = fields.size() == 4 && lower_case(fields[0]) == "x";
                unless_voxels_follow = is_header ? "" : fmt::format("line {}: {}", number, unexpected());
                continue;
            }
            if (fields.size() != 4) throw Error(unexpected());
            voxels.push_back(
                {{parse_coordinate(fields[0]), parse_coordinate(fields[1]), parse_coordinate(fields[2])},
                 parse_colour(fields[3])});
        } catch (const Error&) {
            rethrow_with_context(fmt::format("line {}", number));
        }
    }
    if (voxels.empty() && !unless_voxels_follow.empty()) throw Error(unless_voxels_follow);
    return import_voxels(std::move(voxels), options, progress);
}

void write_txt(const SceneData& scene, OutputFile& file, Progress& progress) {
    file.write("# One line per voxel\n# X Y Z RRGGBB\n");
    write_voxel_records(scene, file, progress, [](std::string& text, glm::ivec3 cell, Attribute colour) {
        std::array<char, 32> line;
        char* end = line.data();
        for (int axis = 0; axis < 3; ++axis) {
            end = std::to_chars(end, end + 5, cell[axis]).ptr;
            *end++ = ' ';
        }
        const int rgb = colour.r << 16 | colour.g << 8 | colour.b;
        for (int shift = 20; shift >= 0; shift -= 4) *end++ = "0123456789abcdef"[(rgb >> shift) & 15];
        *end++ = '\n';
        text.append(line.data(), end - line.data());
    });
}

}  // namespace voxstage
