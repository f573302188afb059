#include "svo/io/volume/dense_array.hpp"

#include <algorithm>

#include "svo/io/core/import.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

std::size_t index_in(glm::ivec3 size, glm::ivec3 cell) {
    return (static_cast<std::size_t>(cell.x) * size.y + cell.y) * size.z + cell.z;
}

CellBox occupied_box(std::span<const Label> cells, glm::ivec3 size) {
    std::vector<CellBox> slices(size.x);
    parallel_for(slices.size(), [&](std::size_t slice) {
        const auto is_voxel = [](Label label) { return label != 0; };
        for (int x = static_cast<int>(slice), y = 0; y < size.y; ++y) {
            const auto row = cells.subspan(index_in(size, {x, y, 0}), size.z);
            const auto first = std::ranges::find_if(row, is_voxel) - row.begin();
            if (first == size.z) continue;
            const auto end = row.rend() - std::find_if(row.rbegin(), row.rend(), is_voxel);
            slices[slice] = slices[slice] | CellBox{{x, y, first}, {x + 1, y + 1, end}};
        }
    });
    CellBox box;
    for (const CellBox& slice : slices) box = box | slice;
    return box;
}

}  // namespace

SceneData import_array(std::span<const Label> cells, glm::ivec3 size, bool are_labels, Progress& progress) {
    const CellBox occupied = occupied_box(cells, size);
    const auto draw = [&](std::size_t /*part*/, Canvas& canvas) {
        const auto [low, high] = canvas.box() & occupied;
        for (int x = low.x; x < high.x; ++x) {
            for (int y = low.y; y < high.y; ++y) {
                const Label* row = &cells[index_in(size, {x, y, 0})];
                for (int z = low.z; z < high.z; ++z) {
                    if (row[z] == 0) continue;
                    canvas.set_labelled({x, y, z},
                                        are_labels ? VoxelValue{label_colour(row[z]), row[z]} : VoxelValue{});
                }
            }
        }
    };
    return import_parts({&occupied, 1}, draw, {}, progress);
}

void read_array(const SceneData& scene, const CellBox& box, std::span<Label> cells) {
    constexpr std::size_t kSlicesAtOnce = 4;
    const Label unlabelled = scene.has_labels ? std::numeric_limits<Label>::max() : 1;
    std::ranges::fill(cells, Label{0});
    parallel_ranges(box.size().x, kSlicesAtOnce, [&](std::size_t first, std::size_t end) {
        const glm::ivec3 low = box.low + glm::ivec3(first, 0, 0);
        const glm::ivec3 high(box.low.x + end, box.high.y, box.high.z);
        scene.tree.root().for_each_voxel_in(low, high, [&](glm::ivec3 cell, std::uint32_t slot) {
            const Label label = scene.attributes.label(slot);
            cells[index_in(box.size(), cell - box.low)] = label != 0 ? label : unlabelled;
        });
    });
}

}  // namespace voxstage
