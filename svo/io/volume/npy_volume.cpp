// A NumPy array indexed [x, y, z]. Values above the threshold are voxels, and integers are also labels.

#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/volume/npy.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

SceneData read_npy(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const NpyHeader header = parse_npy_header(bytes, bytes.size());
    if (header.shape.size() != 3)
        throw failure("a scene needs three dimensions, but the shape is {}", header.shape_text());
    const glm::ivec3 size = checked_size({header.shape[0], header.shape[1], header.shape[2]});
    const Box grid{glm::ivec3(0), size};
    const int fast = header.fortran_order ? 0 : 2;
    const int slow = 2 - fast;

    std::array<Attribute, 255> colours;
    if (header.kind == 'i' || header.kind == 'u') {
        for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = label_colour(i + 1);
    }
    const auto colour_of = [&](double value) {
        return colours[static_cast<std::uint64_t>(std::clamp(value - 1, 0.0, 1e18)) % colours.size()];
    };

    const auto draw = [&](std::size_t, Canvas& canvas) {
        Box row_starts = canvas.box() & grid;
        std::array<double, kRegionSide> buffer;
        const std::span<double> row(buffer.data(), row_starts.high[fast] - row_starts.low[fast]);
        row_starts.high[fast] = row_starts.low[fast] + 1;
        row_starts.for_each_cell([&](glm::ivec3 cell) {
            const std::size_t item = (std::size_t(cell[slow]) * size.y + cell.y) * size[fast] + cell[fast];
            header.decode(&bytes[header.data_offset + item * header.item_size], row);
            for (const double value : row) {
                if (value > options.threshold) canvas.set(cell, colour_of(value));
                ++cell[fast];
            }
        });
    };
    SceneData scene = import_parts({&grid, 1}, draw, options, progress);
    if (scene.tree.voxel_count() == 0)
        progress.warn(fmt::format("no value of the array is above {}", options.threshold));
    return scene;
}

}  // namespace voxstage
