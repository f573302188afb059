#pragma once

#include "svo/build/mesh.hpp"
#include "svo/build/triangle_cells.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

inline Corners corners_of(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle.vertices;
    return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
}

/// Positions are in cells, within [0, size].
SceneData voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress);

}  // namespace voxstage
