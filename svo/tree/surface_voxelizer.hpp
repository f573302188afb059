#pragma once

#include "svo/tree/mesh.hpp"
#include "svo/tree/scene.hpp"
#include "svo/tree/triangle_cells.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

inline Corners corners_of(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle.vertices;
    return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
}

/// Positions are in cells, within [0, size].
Scene voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress);

}  // namespace voxstage
