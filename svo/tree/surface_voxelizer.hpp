#pragma once

#include "svo/tree/mesh.hpp"
#include "svo/tree/scene_data.hpp"
#include "svo/tree/triangle_cells.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

inline Corners corners_of(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle.vertices;
    return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
}

/// Positions are in cells, within [0, size].
SceneData voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress);

}  // namespace voxstage
