#pragma once

#include <optional>

#include "svo/tree/mesh.hpp"
#include "svo/tree/scene.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

struct VoxelizeOptions {
    int resolution = 1024;
    std::optional<double> voxel_size{};  // Replaces `resolution`.
    bool y_up = false;
    bool solid = false;
    std::optional<std::uint64_t> gpu_memory{};
};

/// Gives every cell that a triangle touches or, for a point cloud, that holds a point. Throws Error, before
/// any long work, if the mesh is malformed or the scene would not fit.
Scene voxelize(Mesh mesh, const VoxelizeOptions& options, Progress& progress);

}  // namespace voxstage
