#pragma once

#include "svo/scene/scene_data.hpp"
#include "voxstage/engine.hpp"
#include "voxstage/scene.hpp"

// Builds scenes from arrays in device memory, which are not empty. The results are in host memory.
namespace voxstage {

/// Indices and running sums have 32 bits, and CUB's counts a sign.
inline constexpr std::size_t kMostBuildItems = 2'000'000'000;

struct BuildPlace {
    CudaStream stream;
    int device;
};

/// As build_scene. Each voxel's material must be below `materials`.
SceneData build_on_gpu(BuildPlace place, std::span<const Voxel> voxels, std::size_t materials);

/// As voxelize_cloud and import_array. `label_colours` has an entry for every Label, in host memory.
SceneData build_on_gpu(BuildPlace place, const PointCloud& points, std::span<const Attribute> label_colours,
                       const LoadOptions& options, Progress& progress);
SceneData build_on_gpu(BuildPlace place, const Volume& volume, std::span<const Attribute> label_colours);

}  // namespace voxstage
