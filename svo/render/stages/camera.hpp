#pragma once

#include "svo/render/camera/cutaway.hpp"
#include "svo/render/job.hpp"
#include "svo/render/stages/work.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {

/// Where in its pixel a sample looks.
struct Aim {
    glm::vec2 point;      // In the whole image.
    glm::vec3 direction;  // For a pinhole camera.
    Sampler sampler;
    glm::ivec2 pixel;  // Of the whole image.
};

SVO_HOST_DEVICE Aim aim_at(const SampleJob& job, PixelSample at) {
    const Sampler sampler = job.sampler_at(at);
    // The first sample takes the pixel's centre, so that edges stand still while the camera moves. With
    // Temporal it takes a new place in each frame, and the frames add up to smooth edges.
    const glm::vec2 jitter = at.sample == 0 ? job.first_aim : sampler.pair(Use::pixel);
    const glm::vec2 point = glm::vec2(job.film.origin + at.pixel) + jitter;
    return {point, job.camera.from_eye(point), sampler, job.film.origin + at.pixel};
}

SVO_HOST_DEVICE Ray camera_ray(const SampleJob& job, const Aim& aim) {
    if (job.camera.is_pinhole()) {
        Ray ray = clip(job.cutaway, {job.camera.eye, 0, aim.direction});
        ray.t_min = fixed::max(ray.t_min, job.beams.skip(aim.pixel, aim.sampler.sample));
        return ray;
    }
    const glm::vec2 lens = disc_point(aim.sampler.pair(Use::lens));
    return clip(job.cutaway, job.camera.through(aim.point, lens));
}

SVO_HOST_DEVICE Ray camera_ray(const SampleJob& job, std::uint32_t item) {
    return camera_ray(job, aim_at(job, job.sample_of(item)));
}

/// The base of work on camera rays. Its queue is the whole wave.
struct CameraSource {
    static constexpr std::array kQueries{Query::closest, Query::coarse};
    static constexpr bool kOnlyStores = false;

    SampleJob job;

    SVO_HOST_DEVICE Ray ray(std::uint32_t item) const { return camera_ray(job, item); }
};

/// Stores those rays, for a walk that is not fused with their work.
struct GenerateCameraRays {
    SampleJob job;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t item) const { finish(item, compute(fetch(item))); }

    SVO_HOST_DEVICE PixelSample fetch(std::uint32_t item) const {
        const PixelSample at = job.sample_of(item);
        job.film.prefetch(at.pixel, shows_light(job.shading));
        return at;
    }
    SVO_HOST_DEVICE Aim compute(PixelSample at) const { return aim_at(job, at); }
    SVO_HOST_DEVICE void finish(std::uint32_t item, const Aim& aim) const {
        rays[item] = camera_ray(job, aim);
    }
};

/// All that find_entry() asks of a ray and its hit.
struct Sighting {
    Ray ray;
    HitCube cube;

    SVO_HOST_DEVICE static Sighting of(const Ray& ray, const WalkHit& hit) { return {ray, HitCube::of(hit)}; }
    SVO_HOST_DEVICE Entry entry(const OctreeView& tree) const { return find_entry(tree, ray, cube); }
};

}  // namespace voxstage
