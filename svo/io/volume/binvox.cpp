// Patrick Min's .binvox: a text header, then pairs of a value and a count, with y changing fastest, then z.

#include <cmath>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/volume/run_list.hpp"

namespace voxstage {
namespace {

struct BinvoxHeader {
    glm::ivec3 size{0};
    glm::dvec3 translation{0};
    double scale = 0;  // The length of the grid's longest side, or 0 if the file does not say.
};

/// Removes the header from `bytes`.
BinvoxHeader take_header(std::string_view& bytes) {
    if (!bytes.starts_with("#binvox"))
        throw failure("not a .binvox file: it does not start with \"#binvox\"");
    BinvoxHeader header;
    std::vector<std::string_view> fields;
    while (true) {
        const std::size_t end = bytes.find('\n');
        if (end == std::string_view::npos) throw failure("the header has no \"data\" line");
        std::string_view ended_line = bytes.substr(0, end);
        const std::string_view line = take_line(ended_line);
        bytes.remove_prefix(end + 1);
        split_fields(line, ' ', fields);
        const auto number = [&](std::size_t i) {
            const auto value = i < fields.size() ? parse_number<double>(fields[i]) : std::nullopt;
            if (!value || !(std::abs(*value) < 1e30))
                throw failure("cannot read the line \"{}\"", excerpt(line));
            return *value;
        };
        if (fields.empty()) continue;
        if (fields[0] == "data") break;
        // The sides are given from the axis that changes slowest: x, z, y.
        if (fields[0] == "dim") header.size = checked_size({number(1), number(3), number(2)});
        if (fields[0] == "translate") header.translation = {number(1), number(2), number(3)};
        if (fields[0] == "scale") header.scale = number(1);
    }
    if (Box{glm::ivec3(0), header.size}.empty()) throw failure("the header has no \"dim\" line with a size");
    return header;
}

}  // namespace

SceneData read_binvox(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const BinvoxHeader header = take_header(bytes);
    const Box grid{glm::ivec3(0), header.size};
    const auto cells = static_cast<std::uint64_t>(grid.volume());
    RunList runs;
    runs.start_grid(grid, {1, 2, 0});
    ByteReader reader(bytes, "the file");
    for (std::uint64_t cell = 0; cell < cells;) {
        const auto [value, count] = reader.read<std::array<std::uint8_t, 2>>();
        if (count > cells - cell) throw failure("the data holds more than the {} cells of the grid", cells);
        if (value != 0) runs.add(cell, count, label_colour(value));
        cell += count;
    }

    SceneData scene = runs.import(options, progress);
    const double cell_size = header.scale / std::max({header.size.x, header.size.y, header.size.z});
    glm::dmat4 source_from_grid(cell_size > 1e-30 ? cell_size : 1);
    source_from_grid[3] = {header.translation, 1};
    scene.source_from_cells = source_from_grid * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
