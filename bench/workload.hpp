#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include "api/internals.hpp"
#include "svo/trace/host_view.hpp"

namespace voxstage::bench {

struct SceneSpec {
    std::string_view name;
    std::string_view source;      // A built-in, or a file of the corpus.
    glm::dvec3 eye, target;       // In fractions of the resolution.
    double low_resolution_eye_z;  // At 1024 and below, where the forest's trees stand taller in the scene.
};

inline constexpr std::array<SceneSpec, 3> kScenes{{
    {"sponza", "mesh/sponza.ply", {0.17, 0.224, 0.1}, {0.8, 0.198, 0.17}, 0.1},
    {"bunny", "mesh/stanford-bunny.obj", {0.45, -0.675, 0.6}, {0.5, 0.375, 0.48}, 0.6},
    {"forest", "builtin:forest", {0.1, 0.1, 0.2}, {0.6, 0.6, 0.1}, 0.3},
}};

inline constexpr std::array<std::string_view, 3> kRayKinds{"primary", "shadow", "diffuse"};

/// Rays of unit direction, so that t counts cells.
struct RaySet {
    std::string_view name;
    Query query = Query::closest;
    std::vector<Ray> rays{};
    std::vector<float> reference_t{};  // By the scalar walk. Infinite for a miss.
};

struct LoadedScene {
    Scene scene;
    double load_ms = 0;  // From the source to the tree, voxelizing included.

    /// One that shares no memory on the GPU with this.
    LoadedScene copy() const { return {Internals::unshared(scene), load_ms}; }

    const Octree& tree() const { return Internals::data(scene).tree; }
    TraceScene view() const { return host_view(Internals::data(scene)); }
};

/// One set for each of kRayKinds: a camera ray per pixel, then a shadow ray and a bounce for each that hits.
std::array<RaySet, 3> make_ray_sets(const TraceScene& scene, const SceneSpec& spec, int resolution,
                                    glm::ivec2 image_size);

}  // namespace voxstage::bench
