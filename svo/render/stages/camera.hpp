#pragma once

#include "svo/render/camera/cutaway.hpp"
#include "svo/render/job.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {

/// Where in its pixel a sample looks.
struct Aim {
    glm::vec2 point;      // In the whole image.
    glm::vec3 direction;  // For a pinhole camera.
    std::uint32_t seed;   // Of the pixel's Sampler.
};

SVO_HOST_DEVICE Aim aim_at(const SampleJob& job, glm::ivec2 pixel) {
    const Sampler sampler = job.sampler_at(pixel);
    // The first sample takes the pixel's centre, so that edges stand still while the camera moves.
    const glm::vec2 jitter = job.sample == 0 ? glm::vec2(0.5F) : sampler.pair(Use::pixel);
    const glm::vec2 point = glm::vec2(job.film.origin + pixel) + jitter;
    return {point, job.camera.from_eye(point), sampler.seed};
}

SVO_HOST_DEVICE Ray camera_ray(const SampleJob& job, const Aim& aim) {
    if (job.camera.is_pinhole())
        return clip(job.cutaway, {.origin = job.camera.eye, .direction = aim.direction});
    const glm::vec2 lens = disc_point(Sampler{aim.seed, job.sample}.pair(Use::lens));
    return clip(job.cutaway, job.camera.through(aim.point, lens));
}

struct GenerateCameraRays {
    SampleJob job;
    PixelBatch pixels;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const { finish(i, compute(fetch(i))); }

    SVO_HOST_DEVICE glm::ivec2 fetch(std::uint32_t i) const {
        const glm::ivec2 pixel = job.pixel(pixels.first + i);
        job.film.prefetch(pixel, shows_light(job.shading));
        return pixel;
    }

    SVO_HOST_DEVICE Aim compute(glm::ivec2 pixel) const { return aim_at(job, pixel); }
    SVO_HOST_DEVICE void finish(std::uint32_t i, const Aim& aim) const { rays[i] = camera_ray(job, aim); }
};

/// All that find_entry() asks of a ray and its hit.
struct Sighting {
    Ray ray;
    HitCube cube;
};

/// A batch of camera rays and what they hit.
struct CameraHits {
    PixelBatch pixels;
    Ray* rays;
    WalkHit* hits;

    SVO_HOST_DEVICE Sighting sighting(std::uint32_t i) const { return {rays[i], HitCube::of(hits[i])}; }
};

}  // namespace voxstage
