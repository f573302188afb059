#pragma once

#include "svo/render/film/accumulator.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage {

/// What lies behind the public classes: for the library itself, and for the parts of our program that show or
/// check the tree and the kernels.
struct Internals {
    static const SceneData& data(const Scene& scene);

    /// The scene in the memory of `backend`. The GPU holds one copy for as long as any result lives.
    static std::shared_ptr<const ResidentScene> resident(const Scene& scene, Backend& backend);

    /// The same voxels, but with a copy of their own on the GPU.
    static Scene unshared(const Scene& scene);

    static Backend& backend(Renderer& renderer);
    static Accumulator& accumulator(Renderer& renderer);
};

}  // namespace voxstage
