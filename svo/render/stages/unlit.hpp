#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

namespace voxstage {

/// `flat`, `normal` and `depth`, on black.
struct ShadeUnlit : CameraSource {
    SVO_HOST_DEVICE bool arrive(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        if (!hit.found()) job.film_at(job.film_index(item)).add_colour({});
        return hit.found();
    }

    SVO_HOST_DEVICE static Sighting fetch(std::uint32_t /*item*/, const Ray& ray, const WalkHit& hit) {
        return Sighting::of(ray, hit);
    }

    SVO_HOST_DEVICE Entry compute(const Sighting& seen) const { return seen.entry(job.scene.tree); }

    SVO_HOST_DEVICE Fate finish(std::uint32_t item, const Ray& ray, const WalkHit& hit,
                                const Entry& entry) const {
        job.film_at(job.film_index(item)).add_colour({colour(seen_vertex(job, ray, hit, entry)), 1});
        return {};
    }

    SVO_HOST_DEVICE glm::vec3 colour(const Vertex& vertex) const {
        if (job.shading == Shading::flat) return vertex.colour;
        if (job.shading == Shading::normal) return vertex.normal * 0.5F + 0.5F;
        const float far = (vertex.surface.t - job.depth_range.x) / (job.depth_range.y - job.depth_range.x);
        return glm::vec3(1 - 0.9F * safe_sqrt(far));
    }
};

}  // namespace voxstage
