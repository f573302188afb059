#pragma once

#include "voxstage/engine.hpp"
#include "voxstage/scene.hpp"

namespace voxstage {

/// Builds on a GPU, from arrays in its memory, the scenes that Scene's functions of the same names build. The
/// work follows what is on the stream, and a call returns when it is done.
class VOXSTAGE_API GpuBuilder {
public:
    /// Throws GpuError without a usable GPU.
    explicit GpuBuilder(CudaStream stream = CudaStream(), int device = 0);

    /// The materials are in host memory.
    Scene from_voxels(std::span<const Voxel> voxels, std::span<const Material> materials = {}) const;
    Scene from_points(const PointCloud& points, const LoadOptions& options = {},
                      Progress* progress = nullptr) const;
    Scene from_array(const Volume& volume) const;

private:
    CudaStream stream_;
    int device_;
};

}  // namespace voxstage
