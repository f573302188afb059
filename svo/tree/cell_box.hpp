#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace voxstage {

/// Coordinates of cells must lie within this of zero, so that sums of a few cannot overflow.
inline constexpr int kMaxCoordinate = 1 << 28;

/// The cells [low, high).
struct CellBox {
    glm::ivec3 low{kMaxCoordinate * 2};
    glm::ivec3 high{-kMaxCoordinate * 2};

    bool empty() const { return low.x >= high.x || low.y >= high.y || low.z >= high.z; }
    glm::ivec3 size() const { return high - low; }
    double volume() const { return empty() ? 0 : double(size().x) * size().y * size().z; }

    bool operator==(const CellBox&) const = default;
    CellBox operator&(const CellBox& other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    CellBox operator|(const CellBox& other) const {
        return {glm::min(low, other.low), glm::max(high, other.high)};
    }
    CellBox operator+(glm::ivec3 step) const { return {low + step, high + step}; }

    /// Calls `visit(cell)`, with x changing fastest.
    template <class Visit>
    void for_each_cell(Visit visit) const {
        for (int z = low.z; z < high.z; ++z) {
            for (int y = low.y; y < high.y; ++y) {
                for (int x = low.x; x < high.x; ++x) visit(glm::ivec3(x, y, z));
            }
        }
    }
};

}  // namespace voxstage
