#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {

/// Turns closest hits into public ones. The GPU does this as each walk ends, which spares it a pass over
/// memory.
struct AnswerRays {
    TraceScene scene;
    const Ray* rays;
    const WalkHit* hits;
    Hit* answers;

    Sighting fetch(std::uint32_t i) const { return {rays[i], HitCube::of(hits[i])}; }
    Entry compute(const Sighting& seen) const { return find_entry(scene.tree, seen.ray, seen.cube); }

    void finish(std::uint32_t i, const Entry& entry) const {
        if (!hits[i].found()) {
            answers[i] = {};
        } else if (entry.normal != glm::ivec3(0) && entry.t <= hits[i].t &&
                   !starts_far_away(scene.tree, rays[i])) {
            answers[i] = {entry.t, hits[i].cell(), entry.normal};
        } else {
            answers[i] = find_hit(scene, rays[i], hits[i]);
        }
    }
};

}  // namespace voxstage
