#pragma once

#include <array>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "svo/tree/octree_view.hpp"

namespace voxstage {
namespace detail {

inline constexpr int kFitRadius = 4;
inline constexpr int kFitSide = 2 * kFitRadius + 1;

/// The cells around one, as a row of bits along x for each z and y. The outermost only tell which of the
/// others are buried.
using CellRows = std::array<std::array<std::uint32_t, kFitSide>, kFitSide>;

SVO_HOST_DEVICE CellRows rows_around(const OctreeView& tree, glm::ivec3 centre) {
    constexpr int kLeavesPerSide = 3;  // That nine cells reach.
    CellRows rows{};
    const glm::ivec3 low = centre - int{kFitRadius};
    const glm::ivec3 skipped = (low + tree.origin) & 3;  // Cells of the first leaf that lie before `low`.
    for (int leaf = 0; leaf < kLeavesPerSide * kLeavesPerSide * kLeavesPerSide; ++leaf) {
        const glm::ivec3 step(leaf % kLeavesPerSide, leaf / kLeavesPerSide % kLeavesPerSide,
                              leaf / (kLeavesPerSide * kLeavesPerSide));
        const glm::ivec3 corner = 4 * step - skipped;
        std::uint64_t rest = find_leaf(tree, low + corner).mask;
        for (int row = 0; rest != 0; ++row, rest >>= 4) {
            const int y = corner.y + row % 4;
            const int z = corner.z + row / 4;
            const auto bits = static_cast<std::uint32_t>(rest % 16) << 4 * step.x >> skipped.x;
            if (y >= 0 && y < kFitSide && z >= 0 && z < kFitSide) rows[z][y] |= bits % (1U << kFitSide);
        }
    }
    return rows;
}

/// Of the voxels that touch an empty cell, with weights that fall to 0 at kFitRadius.
SVO_HOST_DEVICE glm::dmat3 surface_covariance(const CellRows& rows) {
    double total = 0;
    glm::dvec3 sum(0);
    glm::dmat3 squares(0);
    for (int z = 1; z + 1 < kFitSide; ++z) {
        for (int y = 1; y + 1 < kFitSide; ++y) {
            const std::uint32_t row = rows[z][y];
            const std::uint32_t buried =
                row << 1 & row >> 1 & rows[z][y - 1] & rows[z][y + 1] & rows[z - 1][y] & rows[z + 1][y];
            for (std::uint32_t rest = row & ~buried; rest != 0; rest &= rest - 1) {
                const glm::dvec3 offset = glm::ivec3(lowest_bit(rest), y, z) - int{kFitRadius};
                const double weight = kFitRadius * kFitRadius - glm::dot(offset, offset);
                if (weight <= 0) continue;
                total += weight;
                sum += weight * offset;
                squares += glm::outerProduct(weight * offset, offset);
            }
        }
    }
    return total > 0 ? squares / total - glm::outerProduct(sum / total, sum / total) : squares;
}

}  // namespace detail

/// The normal of the plane that best fits the surface around a voxel, on the side of `face`. Where no plane
/// fits better than another, as on a lone voxel, it stays near `face`. Of unit length, or 0 if `face` is.
SVO_HOST_DEVICE glm::dvec3 smooth_normal(const OctreeView& tree, glm::ivec3 cell, glm::dvec3 face) {
    constexpr double kVarianceInCell = 1.0 / 12;
    constexpr int kIterations = 6;
    if (face == glm::dvec3(0)) return face;
    // Each product with the inverse turns the normal towards the direction in which the surface spreads
    // least.
    const glm::dmat3 inverse = glm::inverse(detail::surface_covariance(detail::rows_around(tree, cell)) +
                                            glm::dmat3(double{kVarianceInCell}));
    for (int i = 0; i < kIterations; ++i) face = glm::normalize(inverse * face);
    return face;
}

}  // namespace voxstage
