#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"
#include "svo/trace/ray_stats.hpp"

namespace voxstage {

/// Keeps the camera rays that bounce, and leaves the other pixels without a value.
struct KeepHits {
    SampleJob job;
    CameraHits camera;

    SVO_HOST_DEVICE bool operator()(std::uint32_t i) const {
        if (camera.hits[i].found()) return true;
        job.film_at(job.pixel(camera.pixels.first + i)).add_colour({});
        return false;
    }
};

struct GenerateDiffuseRays {
    SampleJob job;
    CameraHits camera;
    const std::uint32_t* kept;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t i = kept[slot];
        const Vertex vertex = seen_vertex(job, camera.rays[i], camera.hits[i]);
        const glm::vec2 random = job.sampler_at(job.pixel(camera.pixels.first + i)).pair(Use::bounce);
        const glm::vec3 direction = Basis::around(vertex.normal).to_world(cosine_direction(random));
        rays[slot] = clip(job.cutaway, {vertex.point, 0, direction});
    }
};

/// The film gets the figure itself, in the unit of heat_scale(), and is coloured when it is developed.
struct RecordHeat {
    SampleJob job;
    PixelBatch pixels;
    const std::uint32_t* kept;  // Null if every pixel has a ray.
    const RayStats* stats;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const RayStats ray = stats[slot];
        const float value = job.shading == Shading::warp
                                ? static_cast<float>(ray.efficiency) * (100.0F / 255)
                                : static_cast<float>(job.shading == Shading::steps ? ray.steps : ray.pass);
        job.film_at(job.pixel(pixels.first + (kept != nullptr ? kept[slot] : slot)))
            .add_colour({glm::vec3(value), 1});
    }
};

}  // namespace voxstage
