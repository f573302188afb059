#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

namespace voxstage {

/// `flat`, `normal` and `depth`, on black.
struct ShadeUnlit {
    SampleJob job;
    CameraHits camera;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        finish(i, camera.hits[i].found() ? compute(fetch(i)) : Entry{0, glm::ivec3(0), glm::vec3(0)});
    }

    SVO_HOST_DEVICE Sighting fetch(std::uint32_t i) const { return camera.sighting(i); }

    SVO_HOST_DEVICE Entry compute(const Sighting& seen) const {
        return find_entry(job.scene.tree, seen.ray, seen.cube);
    }

    SVO_HOST_DEVICE void finish(std::uint32_t i, const Entry& entry) const {
        const WalkHit hit = camera.hits[i];
        const Quad sample =
            hit.found() ? Quad{colour(seen_vertex(job, camera.rays[i], hit, entry)), 1} : Quad{};
        job.film_at(job.pixel(camera.pixels.first + i)).add_colour(sample);
    }

    SVO_HOST_DEVICE glm::vec3 colour(const Vertex& vertex) const {
        if (job.shading == Shading::flat) return vertex.colour;
        if (job.shading == Shading::normal) return vertex.normal * 0.5F + 0.5F;
        const float far = (vertex.surface.t - job.depth_range.x) / (job.depth_range.y - job.depth_range.x);
        return glm::vec3(1 - 0.9F * safe_sqrt(far));
    }
};

}  // namespace voxstage
