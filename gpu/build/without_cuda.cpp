// Stands in for the rest of this folder in a build without CUDA, where no GpuBuilder can be made.

#include "gpu/build/device_build.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

SceneData build_on_gpu(BuildPlace /*place*/, std::span<const Voxel> /*voxels*/, std::size_t /*materials*/) {
    throw gpu_failure("building on a GPU needs CUDA");
}

SceneData build_on_gpu(BuildPlace /*place*/, const PointCloud& /*points*/,
                       std::span<const Attribute> /*label_colours*/, const LoadOptions& /*options*/,
                       Progress& /*progress*/) {
    throw gpu_failure("building on a GPU needs CUDA");
}

SceneData build_on_gpu(BuildPlace /*place*/, const Volume& /*volume*/,
                       std::span<const Attribute> /*label_colours*/) {
    throw gpu_failure("building on a GPU needs CUDA");
}

}  // namespace voxstage
