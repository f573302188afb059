#pragma once

#include "svo/render/light/bsdf.hpp"
#include "svo/render/stages/path_state.hpp"

// Shadow rays go straight through glass and water, a pane at a time, losing what is reflected and absorbed.
namespace voxstage {

inline constexpr int kMaxPanes = 6;

/// A beam is the light that a shadow ray adds to its pixel if nothing blocks it.
struct alignas(16) Beam {
    glm::vec3 light;
    std::uint32_t pixel;  // In the batch.
};

struct KeepBeams {
    const Beam* beams;

    SVO_HOST_DEVICE bool operator()(std::uint32_t slot) const { return peak(beams[slot].light) > 0; }
};

/// Shadow rays, densely packed. Their beams stay where Scatter put them.
struct ShadowQueue {
    Ray* rays;
    WalkHit* hits;
    std::uint32_t* owners;  // The index of each ray's beam.
};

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

struct AddUnshadowed {
    ShadowQueue queue;
    const Beam* beams;
    Quad* light;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        if (queue.hits[slot].found()) return;
        const Beam beam = beams[queue.owners[slot]];
        light[beam.pixel].xyz += beam.light;
    }
};

/// Adds the beams that got through, and keeps those that came to glass.
struct EnterPanes {
    SampleJob job;
    ShadowQueue queue;
    Beam* beams;
    Quad* light;
    Ray* inside;       // By beam: the rest of its ray,
    Attribute* panes;  // and the glass that it starts in.

    SVO_HOST_DEVICE bool operator()(std::uint32_t slot) const {
        AddUnshadowed{queue, beams, light}(slot);
        const WalkHit hit = queue.hits[slot];
        if (!hit.found() || !job.palette.is_glass(job.scene.attributes[hit.voxel])) return false;
        const std::uint32_t owner = queue.owners[slot];
        const Ray ray = queue.rays[slot];
        const Surface<float> surface = find_surface(job.scene, ray, hit);
        const Attribute pane = job.scene.attributes[surface.voxel];
        if (!job.palette.is_glass(pane)) return false;
        beams[owner].light *= straight_into(job.palette.material(pane), 1, ray, surface);
        inside[owner] = beyond(job.scene.tree, ray, surface);
        panes[owner] = pane;
        return true;
    }
};

struct GatherShadowRays {
    const std::uint32_t* owners;
    const std::uint32_t* kept;
    const Ray* inside;
    ShadowQueue queue;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t owner = owners[kept[slot]];
        queue.owners[slot] = owner;
        queue.rays[slot] = inside[owner];
    }
};

/// Moves each ray into the cell beyond its glass. If that is opaque, the next trace ends there at once.
struct LeavePanes {
    SampleJob job;
    ShadowQueue queue;
    Beam* beams;
    const Attribute* panes;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t owner = queue.owners[slot];
        const Attribute pane = panes[owner];
        const Ray ray = queue.rays[slot];
        const WalkHit hit = queue.hits[slot];
        glm::vec3 share = job.palette.tint(pane, length_in_glass(ray, hit));
        Ray rest{.t_max = 0};
        if (hit.found()) {
            const Surface<float> surface = find_surface<Query::leave>(job.scene, ray, hit, pane.material);
            if (surface.voxel != kNoVoxel) {
                share *= straight_into(job.palette.material(job.scene.attributes[surface.voxel]),
                                       job.palette.material(pane).ior, ray, surface);
            }
            rest = beyond(job.scene.tree, ray, surface);
        }
        beams[owner].light *= share;
        queue.rays[slot] = rest;
    }
};

}  // namespace voxstage
