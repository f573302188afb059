#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"
#include "svo/trace/ray_stats.hpp"

namespace voxstage {

/// Gives each camera ray that hits a diffuse bounce, and leaves the other pixels without a value.
struct BounceOnce : CameraSource {
    Ray* bounces;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        if (!hit.found()) {
            job.film_at(job.film_index(item)).add_colour({});
            return {};
        }
        const Vertex vertex = seen_vertex(job, ray, hit);
        const glm::vec2 random = job.sampler_at(job.sample_of(item)).pair(Use::bounce);
        const glm::vec3 direction = Basis::around(vertex.normal).to_world(cosine_direction(random));
        bounces[item] = clip(job.cutaway, {vertex.point, 0, direction});
        return {.goes_on = true};
    }
};

/// The film gets the figure itself, in the unit of heat_scale(), and is coloured when it is developed.
struct RecordHeat {
    SampleJob job;
    Queue queue;
    const RayStats* stats;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t item = queue.item(slot);
        const RayStats ray = stats[item];
        const float value = job.shading == Shading::warp
                                ? static_cast<float>(ray.efficiency) * (100.0F / 255)
                                : static_cast<float>(job.shading == Shading::steps ? ray.steps : ray.pass);
        job.film_at(job.film_index(item)).add_colour({glm::vec3(value), 1});
    }
};

}  // namespace voxstage
