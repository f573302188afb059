// Patrick Min's .binvox: a text header, then pairs of a value and a count, with y changing fastest, then z.

#include <cmath>

#include "svo/io/core/formats.hpp"
#include "svo/io/core/stream_reader.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/volume/run_list.hpp"

namespace voxstage {
namespace {

struct BinvoxHeader {
    glm::ivec3 size{0};
    glm::dvec3 translation{0};
    double scale = 0;  // The length of the grid's longest side, or 0 if the file does not say.
    std::uint64_t data_offset = 0;
};

BinvoxHeader read_binvox_header(const InputFile& file) {
    constexpr std::string_view kSignature = "#binvox";
    StreamReader reader(file);
    if (file.size() < kSignature.size() || reader.take(kSignature.size()) != kSignature)
        throw failure("not a .binvox file: it does not start with \"#binvox\"");
    BinvoxHeader header;
    std::vector<std::string_view> fields;
    while (true) {
        std::string_view line;
        if (!reader.next_line(line)) throw failure("the header has no \"data\" line");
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
    if (CellBox{glm::ivec3(0), header.size}.empty())
        throw failure("the header has no \"dim\" line with a size");
    header.data_offset = reader.position();
    return header;
}

}  // namespace

SceneData read_binvox(const InputFile& file, const LoadOptions& options, Progress& progress) {
    const BinvoxHeader header = read_binvox_header(file);
    const CellBox grid{glm::ivec3(0), header.size};
    const auto cells = static_cast<std::uint64_t>(grid.volume());
    std::array<std::optional<Attribute>, 256> colours;
    for (std::size_t value = 1; value < colours.size(); ++value) colours[value] = label_colour(value);

    std::uint64_t unread = 0;
    const auto read = [&](RunList& runs) {
        StreamReader reader(file, header.data_offset);
        runs.start_grid(grid);
        std::uint8_t last = 0;
        std::uint64_t repeats = 0;  // A pair counts only to 255.
        for (std::uint64_t left = cells, pairs = 0; left > 0; ++pairs) {
            if (pairs % 65536 == 0) progress.report("reading", 1 - double(left) / double(cells));
            const auto [value, count] = reader.read<std::array<std::uint8_t, 2>>();
            if (count > left) throw failure("the data holds more than the {} cells of the grid", cells);
            if (value != last) runs.add(std::exchange(repeats, 0), colours[std::exchange(last, value)]);
            repeats += count;
            left -= count;
        }
        runs.add(repeats, colours[last]);
        unread = reader.left();
    };
    SceneData scene = RunList::import({1, 2, 0}, read, options, progress);
    // Each value has a colour of its own, so the palette tells the labels. A grid of only ones is a plain
    // shape.
    scene.has_labels = std::ranges::any_of(scene.attributes.table.span(),
                                           [&](Attribute entry) { return entry != colours[1]; });
    for (std::size_t entry = 0; scene.has_labels && entry < scene.attributes.table.size(); ++entry) {
        const auto value =
            std::ranges::find(colours, std::optional(scene.attributes.table[entry])) - colours.begin();
        scene.attributes.labels.push_back(static_cast<Label>(value));
    }
    // Two bytes may be a line's ending, or a run of no cells.
    if (unread > 2)
        progress.warn(fmt::format("the {} bytes after the grid's last cell are left out", unread));

    const double cell_size = header.scale / std::max({header.size.x, header.size.y, header.size.z});
    glm::dmat4 source_from_grid(cell_size > 1e-30 ? cell_size : 1);
    source_from_grid[3] = {header.translation, 1};
    scene.source_from_cells = source_from_grid * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
