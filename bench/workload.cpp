#include "bench/workload.hpp"

#include <numbers>
#include <random>

#include <glm/geometric.hpp>

#include "svo/render/camera/camera.hpp"
#include "svo/render/camera/pixel_order.hpp"
#include "svo/trace/surface.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::bench {
namespace {

/// Fills in the set's reference, and returns the hits it came from.
std::vector<WalkHit> trace_reference(const TraceScene& scene, Workload& set) {
    std::vector<WalkHit> hits(set.rays.size());
    set.reference_t.resize(hits.size());
    parallel_ranges(hits.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            hits[i] = trace_ray<Query::closest>(scene, set.rays[i]);
            set.reference_t[i] = hits[i].t;
        }
    });
    return hits;
}

std::vector<Ray> primary_rays(const Camera& camera, glm::ivec2 image_size) {
    const CameraRays lens = camera_rays(camera, image_size);
    std::vector<Ray> rays(image_size.x * image_size.y);
    for (std::uint32_t i = 0; i < rays.size(); ++i) {
        rays[i] = lens.through(glm::vec2(pixel_of_ray(i, image_size)) + 0.5F);
    }
    return rays;
}

/// The benchmark draws its own bounces, so that its rays stay the same when the renderer's sampling changes.
glm::vec3 cosine_bounce(glm::vec3 normal, std::mt19937& random) {
    const auto uniform = [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; };
    const float share = uniform();
    const float angle = 2 * std::numbers::pi_v<float> * uniform();
    const glm::vec3 tangent(normal.y, normal.z, normal.x);
    const glm::vec3 bitangent(normal.z, normal.x, normal.y);
    return (tangent * std::cos(angle) + bitangent * std::sin(angle)) * std::sqrt(share) +
           normal * std::sqrt(1 - share);
}

}  // namespace

Camera camera_of(const SceneSpec& spec, int resolution) {
    Camera camera{.eye = spec.eye, .target = spec.target * static_cast<double>(resolution)};
    if (resolution <= 1024) camera.eye.z = spec.low_resolution_eye_z;
    camera.eye *= resolution;
    return camera;
}

std::vector<Workload> make_ray_sets(const TraceScene& scene, const Camera& camera, glm::ivec2 image_size) {
    Workload primary{kRayKinds[0], Query::closest, primary_rays(camera, image_size)};
    Workload shadow{kRayKinds[1], Query::any};
    Workload diffuse{kRayKinds[2], Query::closest};

    const glm::vec3 sun = glm::normalize(glm::vec3(0.3F, 0.2F, 0.9F));
    const std::vector<WalkHit> hits = trace_reference(scene, primary);
    std::mt19937 random(1);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (!hits[i].found()) continue;
        const Surface<float> surface = find_surface(scene, primary.rays[i], hits[i]);
        const glm::vec3 origin = spawn_point(scene.tree, primary.rays[i], surface);
        shadow.rays.push_back({.origin = origin, .direction = sun});
        diffuse.rays.push_back({.origin = origin, .direction = cosine_bounce(surface.normal, random)});
    }
    trace_reference(scene, shadow);
    trace_reference(scene, diffuse);
    return {std::move(primary), std::move(shadow), std::move(diffuse)};
}

}  // namespace voxstage::bench
