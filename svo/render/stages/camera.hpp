#pragma once

#include "svo/render/cutaway.hpp"
#include "svo/render/job.hpp"

namespace voxstage {

SVO_HOST_DEVICE Ray camera_ray(const SampleJob& job, glm::ivec2 pixel) {
    const Sampler sampler = job.sampler_at(pixel);
    // The first sample takes the pixel's centre, so that edges stand still while the camera moves.
    const glm::vec2 jitter = job.sample == 0 ? glm::vec2(0.5F) : sampler.pair(Use::pixel);
    const glm::vec2 lens = job.camera.lens_radius > 0 ? disc_point(sampler.pair(Use::lens)) : glm::vec2(0);
    return clip(job.cutaway, job.camera.through(glm::vec2(job.film.origin + pixel) + jitter, lens));
}

struct GenerateCameraRays {
    SampleJob job;
    PixelBatch pixels;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        rays[i] = camera_ray(job, job.pixel(pixels.first + i));
    }
};

/// A batch of camera rays and what they hit.
struct CameraHits {
    PixelBatch pixels;
    Ray* rays;
    Hit* hits;
};

}  // namespace voxstage
