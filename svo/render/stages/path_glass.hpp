#pragma once

#include "svo/render/light/bsdf.hpp"
#include "svo/render/stages/path_state.hpp"

// A path does not remember that it is in glass. Its ray finds a voxel of glass right where it starts, and is
// traced again to where that ends. So an eye under water and a section through a lake need no special case.
//
// Shadow rays go straight through glass and water, a pane at a time, losing what is reflected and absorbed.
namespace voxstage {

/// A shadow ray that comes to more counts as blocked.
inline constexpr int kMaxPanes = 6;

/// The voxel of glass that a ray starts in, or kNoVoxel.
SVO_HOST_DEVICE std::uint32_t medium_of(const SampleJob& job, const Ray& ray, const WalkHit& hit) {
    return hit.t <= ray.t_min && meets_glass(job, hit) ? hit.voxel : kNoVoxel;
}

/// How far a ray of Query::leave goes through its glass.
SVO_HOST_DEVICE float length_inside(const Ray& ray, const WalkHit& exit) {
    const float end = glm::min(exit.t, ray.t_max);
    return end < kInfinity ? glm::max(end - ray.t_min, 0.0F) : 0;
}

/// Tints a path for its way through `medium`, and returns where that ends: at `exit`, or in a cloud perhaps
/// sooner. A droplet there is a matte speck that faces along a random axis, which scatters about evenly.
SVO_HOST_DEVICE WalkHit cross_medium(const SampleJob& job, Path& path, const Ray& ray, std::uint32_t medium,
                                     WalkHit exit) {
    const Attribute glass = job.scene.attributes[medium];
    if (const float scattering = job.palette.material(glass).scattering; scattering > 0) {
        const glm::vec2 random = path.sampler().pair(Use::lens);
        const float t = ray.t_min - logf(1 - random.x) / scattering;
        const int face = static_cast<int>(random.y * 6);
        const glm::ivec3 normal =
            glm::ivec3(face / 2 == 0, face / 2 == 1, face / 2 == 2) * (face % 2 * 2 - 1);
        if (t - ray.t_min < length_inside(ray, exit))
            exit = {t, medium, WalkHit::pack(normal, kDropletLevel)};
    }
    path.throughput *= job.palette.tint(glass, length_inside(ray, exit));
    return exit;
}

/// The rest of `ray`, from just inside `surface`.
SVO_HOST_DEVICE Ray beyond(const OctreeView& tree, const Ray& ray, const Surface<float>& surface) {
    return {spawn_point(tree, ray, surface, Side::inside), 0, ray.direction, ray.t_max - surface.t};
}

/// The share of a ray that goes on into `glass`, from a medium of index `ior`.
SVO_HOST_DEVICE float straight_into(const Material& glass, float ior, const Ray& ray,
                                    const Surface<float>& surface) {
    if (surface.normal == glm::ivec3(0)) return 1;
    return lobes_of(glm::vec3(0), glass, view_cosine(ray, surface.normal), straight_eta(glass.ior / ior))
        .transmitted;
}

/// If a shadow ray has come to glass, moves it inside, dims its beam, and says which `pane` that is.
SVO_HOST_DEVICE bool enter_pane(const SampleJob& job, Ray& ray, const WalkHit& hit, glm::vec3& beam,
                                Attribute& pane) {
    if (!meets_glass(job, hit)) return false;
    const Surface<float> surface = find_surface(job.scene, ray, hit);
    pane = job.scene.attributes[surface.voxel];
    if (!job.palette.is_glass(pane)) return false;
    beam *= straight_into(job.palette.material(pane), 1, ray, surface);
    ray = beyond(job.scene.tree, ray, surface);
    return true;
}

/// Returns the rest of the ray, from the cell beyond its glass. If that is opaque, it ends there at once.
SVO_HOST_DEVICE Ray leave_pane(const SampleJob& job, const Ray& ray, const WalkHit& exit, glm::vec3& beam,
                               Attribute pane) {
    glm::vec3 share = job.palette.tint(pane, length_inside(ray, exit));
    if (const float scattering = job.palette.material(pane).scattering; scattering > 0)
        share *= expf(-scattering * length_inside(ray, exit));
    Ray rest{.t_max = 0};
    if (exit.found()) {
        const Surface<float> surface = find_surface<Query::leave>(job.scene, ray, exit, pane.material);
        if (surface.voxel != kNoVoxel) {
            share *= straight_into(job.palette.material(job.scene.attributes[surface.voxel]),
                                   job.palette.material(pane).ior, ray, surface);
        }
        rest = beyond(job.scene.tree, ray, surface);
    }
    beam *= share;
    return rest;
}

}  // namespace voxstage
