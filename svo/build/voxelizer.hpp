#pragma once

#include "svo/build/mesh.hpp"
#include "svo/build/triangle_cells.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Gives every cell that a triangle touches or, for a point cloud, that holds a point. Throws Error, before
/// any long work, if the mesh is malformed or the scene would not fit.
SceneData voxelize(Mesh mesh, const LoadOptions& options, Progress& progress);

/// For positions in cells, within [0, size].
SceneData voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress);

inline Corners corners_of(const Mesh& mesh, const Triangle& triangle) {
    const auto [a, b, c] = triangle.vertices;
    return {mesh.positions[a], mesh.positions[b], mesh.positions[c]};
}

}  // namespace voxstage
