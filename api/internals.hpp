#pragma once

#include "svo/render/resident_scene.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage {

/// What lies behind the public classes: for the library itself, and for the parts of our program that show or
/// check the tree and the kernels.
struct Internals {
    static const SceneData& data(const Scene& scene);

    /// The scene in the memory of `backend`. Each GPU holds one copy for as long as any result lives.
    static std::shared_ptr<const ResidentScene> resident(const Scene& scene, Backend& backend);

    /// The same voxels, but with a copy of their own on the GPU.
    static Scene unshared(const Scene& scene);

    /// Adds the lanes of the first `count` samples to `profile`. It leaves the film empty.
    static void find_lanes(Renderer& renderer, const RenderSettings& settings, std::uint32_t count,
                           FrameProfile& profile);

    static Backend& backend(Renderer& renderer);
    /// Gives it a new backend of the caller's own making, such as a faulty one to test a check with.
    static void set_backend(Renderer& renderer, std::unique_ptr<Backend> backend);
};

}  // namespace voxstage
