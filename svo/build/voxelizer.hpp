#pragma once

#include "svo/build/mesh.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Gives every cell that a triangle touches or, for a point cloud, that holds a point. Throws Error, before
/// any long work, if the mesh is malformed or the scene would not fit.
SceneData voxelize(Mesh mesh, const LoadOptions& options, Progress& progress);

}  // namespace voxstage
