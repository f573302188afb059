// Goxel's text format: a line "x y z rrggbb" for each voxel, and comments that start with #.

#include <array>
#include <cmath>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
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

/// Splits a line without its comment, which may hold any separator.
void split_voxel_line(std::string_view line, std::vector<std::string_view>& fields) {
    for (std::size_t hash = line.find('#');; hash = line.find('#', hash + 1)) {
        const std::string_view data = line.substr(0, hash);
        const char separator = find_separator(data);
        split_fields(data, separator == '\t' ? ' ' : separator, fields);
        if (hash == std::string_view::npos) return;
        const bool starts_colour = fields.size() == 3;
        if (!starts_colour && is_comment(line.substr(hash))) return;
    }
}

bool is_header(const std::vector<std::string_view>& fields) {
    return fields.size() == 4 &&
           lower_case(fmt::format("{} {} {}", fields[0], fields[1], fields[2])) == "x y z";
}

}  // namespace

SceneData read_txt(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    std::vector<Voxel> voxels;
    std::vector<std::string_view> fields;
    std::string_view rest = without_byte_order_mark(bytes);
    for (std::size_t number = 1; !rest.empty(); ++number) {
        if (number % 65536 == 0) progress.report("reading", 1 - double(rest.size()) / double(bytes.size()));
        const std::string_view line = take_line(rest);
        split_voxel_line(line, fields);
        if (fields.empty() || (voxels.empty() && is_header(fields))) continue;
        try {
            if (fields.size() != 4) throw failure(R"(expected "x y z rrggbb", found "{}")", excerpt(line));
            voxels.push_back(
                {{parse_coordinate(fields[0]), parse_coordinate(fields[1]), parse_coordinate(fields[2])},
                 parse_colour(fields[3])});
        } catch (const Error&) {
            rethrow_with_context(fmt::format("line {}", number));
        }
    }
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
