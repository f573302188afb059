#pragma once

#include "api/lineage.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage {

inline Progress& or_silent(Progress* progress) {
    static Progress silent;
    return progress != nullptr ? *progress : silent;
}

/// What lies behind the public classes: for the library itself, and for the parts of our program that show or
/// check the tree and the kernels.
struct Internals {
    /// Pointers into its arrays are valid only while the result, or a copy of it, lives.
    static SceneData data(const Scene& scene);

    /// A scene that shares its copy on the GPU with no other.
    static Scene scene_of(SceneData data);

    /// The scene in the memory of `backend`, and what that is made of.
    static ResidentScene resident(const Scene& scene, Backend& backend);
    static Lineage::Placement placement(const Scene& scene, const Backend& backend);

    /// Adds the lanes of the first `count` samples to `profile`. It leaves the film empty.
    static void find_lanes(Renderer& renderer, const RenderSettings& settings, std::uint32_t count,
                           FrameProfile& profile);

    static Backend& backend(Renderer& renderer);
    /// Gives it a new backend of the caller's own making, such as a faulty one to test a check with.
    static void set_backend(Renderer& renderer, std::unique_ptr<Backend> backend);
};

}  // namespace voxstage
