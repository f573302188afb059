#pragma once

#include <array>
#include <optional>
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

struct SampleKind {
    std::string_view name;
    Shading shading;
};

inline constexpr std::array<SampleKind, 2> kSampleKinds{{{"lit", Shading::lit}, {"path", Shading::path}}};

/// A set of rays, or a whole sample of an image.
struct Workload {
    std::string_view name;
    Query query = Query::closest;
    std::vector<Ray> rays{};                 // Of unit direction, so that t counts cells.
    std::vector<float> reference_t{};        // By the scalar walk. Infinite for a miss.
    std::optional<RenderSettings> sample{};  // In place of rays.

    /// Rays, or pixels.
    std::size_t size() const {
        return sample ? static_cast<std::size_t>(sample->size.x) * sample->size.y : rays.size();
    }
};

struct LoadedScene {
    Scene scene;
    double load_ms = 0;  // From the source to the tree, voxelizing included.

    /// One that shares no memory on the GPU with this.
    Scene copy() const { return Internals::scene_of(Internals::data(scene)); }

    Octree tree() const { return Internals::data(scene).tree; }
    TraceScene view() const { return host_view(Internals::data(scene)); }
};

Camera camera_of(const SceneSpec& spec, int resolution);

/// One for each of kRayKinds: a camera ray per pixel, then a shadow ray and a bounce for each that hits.
std::vector<Workload> make_ray_sets(const TraceScene& scene, const Camera& camera, glm::ivec2 image_size);

}  // namespace voxstage::bench
