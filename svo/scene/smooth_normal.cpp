#include "svo/scene/smooth_normal.hpp"

#include <array>
#include <bit>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include "svo/tree/cursor.hpp"

namespace voxstage {
namespace {

constexpr int kFitRadius = 4;
constexpr int kFitSide = 2 * kFitRadius + 1;

/// The cells around one, as a row of bits along x for each z and y. The outermost only tell which of the
/// others are buried.
using CellRows = std::array<std::array<std::uint32_t, kFitSide>, kFitSide>;

CellRows rows_around(const OctreeView& tree, glm::ivec3 centre) {
    CellRows rows{};
    const glm::ivec3 low = centre - kFitRadius;
    Cursor(tree).for_each_voxel_in(low, low + kFitSide, [&](glm::ivec3 cell, std::uint32_t /*slot*/) {
        rows[cell.z - low.z][cell.y - low.y] |= 1U << (cell.x - low.x);
    });
    return rows;
}

/// Of the voxels that touch an empty cell, with weights that fall to 0 at kFitRadius.
glm::dmat3 surface_covariance(const CellRows& rows) {
    double total = 0;
    glm::dvec3 sum(0);
    glm::dmat3 squares(0);
    for (int z = 1; z + 1 < kFitSide; ++z) {
        for (int y = 1; y + 1 < kFitSide; ++y) {
            const std::uint32_t row = rows[z][y];
            const std::uint32_t buried =
                row << 1 & row >> 1 & rows[z][y - 1] & rows[z][y + 1] & rows[z - 1][y] & rows[z + 1][y];
            for (std::uint32_t rest = row & ~buried; rest != 0; rest &= rest - 1) {
                const glm::dvec3 offset = glm::ivec3(std::countr_zero(rest), y, z) - kFitRadius;
                const double weight = std::max(kFitRadius * kFitRadius - glm::dot(offset, offset), 0.0);
                total += weight;
                sum += weight * offset;
                squares += glm::outerProduct(weight * offset, offset);
            }
        }
    }
    return total > 0 ? squares / total - glm::outerProduct(sum / total, sum / total) : squares;
}

}  // namespace

glm::dvec3 smooth_normal(const OctreeView& tree, glm::ivec3 cell, glm::dvec3 face) {
    constexpr double kVarianceInCell = 1.0 / 12;
    constexpr int kIterations = 6;
    if (face == glm::dvec3(0)) return face;
    // Each product with the inverse turns the normal towards the direction in which the surface spreads
    // least.
    const glm::dmat3 inverse =
        glm::inverse(surface_covariance(rows_around(tree, cell)) + glm::dmat3(kVarianceInCell));
    for (int i = 0; i < kIterations; ++i) face = glm::normalize(inverse * face);
    return face;
}

}  // namespace voxstage
