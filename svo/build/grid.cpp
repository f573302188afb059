#include "svo/build/grid.hpp"

#include <algorithm>
#include <cmath>

#include "svo/util/error.hpp"

namespace voxstage {

void SourceBox::include(glm::dvec3 position) {
    constexpr double kFarthest = 1e100;  // Its cube still fits in a double.
    if (!(std::abs(position.x) + std::abs(position.y) + std::abs(position.z) < kFarthest))
        throw failure("a vertex has a coordinate that is infinite or not a number");
    low = glm::min(low, position);
    high = glm::max(high, position);
}

Grid::Grid(const SourceBox& box, const LoadOptions& options, bool of_points)
    : is_y_up_(options.up == UpAxis::y) {
    if (options.voxel_size && !(*options.voxel_size > 0 && std::isfinite(*options.voxel_size)))
        throw wrong_call("--voxel-size must be above 0");
    const auto largest = [](glm::dvec3 v) { return std::max({v.x, v.y, v.z}); };
    low_ = glm::min(z_up(box.low), z_up(box.high));
    glm::dvec3 high = glm::max(z_up(box.low), z_up(box.high));
    const double longest = largest(high - low_);
    cell_ = options.voxel_size.value_or(longest > 1e-100 ? longest / std::max(options.resolution, 1) : 1);
    // Points on a lattice of the cell's size then fall in the middle of cells, safe from rounding.
    if (of_points && options.voxel_size) {
        low_ -= cell_ / 2;
        high += cell_ / 4;
    }
    // A side that a file's floats make a hair too long should not begin another layer of cells.
    constexpr double kFloatError = 2e-7;
    size_ = glm::max(glm::ceil((high - low_) / cell_ * (1 - kFloatError)), 1.0);
    resolution_ = options.voxel_size ? largest(size_) : options.resolution;
}

glm::dmat4 Grid::source_from_cells() const {
    const glm::dmat4 y_up_from_z_up{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
    glm::dmat4 z_up_from_cells(cell_);
    z_up_from_cells[3] = glm::dvec4(low_, 1);
    return is_y_up_ ? y_up_from_z_up * z_up_from_cells : z_up_from_cells;
}

}  // namespace voxstage
