#include "svo/io/volume/run_list.hpp"

#include "svo/util/error.hpp"

namespace voxstage {

void RunList::start_grid(const Box& box, glm::ivec3 axes) {
    grid_ = box;
    axes_ = axes;
    end_of_last_ = UINT64_MAX;
}

void RunList::add(std::uint64_t first, std::uint64_t count, Attribute attribute) {
    voxel_count_ += count;
    if (voxel_count_ > kMaxVoxels) throw failure("the scene is past the limit of {} voxels", kMaxVoxels);
    const glm::ivec3 size = grid_.high - grid_.low;
    const std::uint64_t width = size[axes_[0]];
    const std::uint64_t height = size[axes_[1]];
    while (count > 0) {
        const std::uint64_t column = first % width;
        const std::uint64_t row = first / width % height;
        const std::uint64_t length = std::min(count, width - column);
        const std::uint64_t rows = length == width ? std::min(count / width, height - row) : 1;
        if (first == end_of_last_ && column > 0 && attribute == attributes_.back()) {
            boxes_.back().high[axes_[0]] += static_cast<int>(length);
        } else {
            const glm::ivec3 low(column, row, first / width / height);
            const glm::ivec3 extent(length, rows, 1);
            Box& box = boxes_.emplace_back(grid_);
            for (int i = 0; i < 3; ++i) {
                box.low[axes_[i]] += low[i];
                box.high[axes_[i]] = box.low[axes_[i]] + extent[i];
            }
            attributes_.push_back(attribute);
        }
        first += length * rows;
        count -= length * rows;
        end_of_last_ = first;
    }
}

void RunList::mirror_z() {
    for (Box& box : boxes_) box.high.z = -std::exchange(box.low.z, -box.high.z);
}

SceneData RunList::import(const LoadOptions& options, Progress& progress) const {
    const bool is_uniform =
        std::adjacent_find(attributes_.begin(), attributes_.end(), std::not_equal_to()) == attributes_.end();
    const Box bounds = bounds_of(boxes_);
    if (bounds.empty()) return {};
    const auto voxels = static_cast<double>(voxel_count_);
    const double fullest_block = (bounds & Box{bounds.low, bounds.low + 4}).volume();
    refuse_endless_overlap(bounds, voxels);
    require_room_for_voxels(voxels, voxels / fullest_block, is_uniform ? 0 : 1);
    const auto draw = [&](std::size_t run, Canvas& canvas) { canvas.fill(boxes_[run], attributes_[run]); };
    return import_parts(boxes_, draw, options, progress);
}

}  // namespace voxstage
