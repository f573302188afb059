#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

namespace voxstage {

/// Crossing glass and being reflected inside it are not counted as bounces, or glass would turn black.
inline constexpr int kMaxCrossings = 14;

/// What a path carries beside its ray.
struct alignas(16) Path {
    glm::vec3 throughput{1};
    float pdf = 0;  // Of the ray's direction, if a shadow ray competed with it for the light; else 0.
    std::uint32_t pixel = 0;  // In the batch.
    std::uint32_t seed = 0;   // Of that pixel's Sampler.
    float travelled = 0;      // From the last bounce to the ray's origin, straight through glass.
    std::uint8_t bounces = 0;
    std::uint8_t crossings = 0;
    std::uint8_t face = 0;  // The normal at the last bounce, packed.
    std::uint8_t haze = 0;  // The least GGX alpha that it finds from here on, in 256ths.

    SVO_HOST_DEVICE bool is_camera_ray() const { return bounces + crossings == 0; }

    SVO_HOST_DEVICE Sampler sampler(const SampleJob& job) const {
        return {seed, job.sample, static_cast<std::uint32_t>(bounces + crossings)};
    }

    SVO_HOST_DEVICE void set_normal(glm::vec3 normal) {
        const glm::ivec3 rounded = normal + 1.5F;
        face = static_cast<std::uint8_t>(rounded.x | rounded.y << 2 | rounded.z << 4);
    }

    SVO_HOST_DEVICE glm::vec3 normal() const { return glm::ivec3(face & 3, (face >> 2) & 3, face >> 4) - 1; }
};
static_assert(sizeof(Path) == 32);

/// The live paths at one vertex, densely packed.
struct Wave {
    Path* paths;
    Ray* rays;
    WalkHit* hits;
    std::uint32_t* media;  // The voxel of glass that each ray starts in, or kNoVoxel. Null without glass.

    SVO_HOST_DEVICE std::uint32_t medium(std::uint32_t i) const {
        return media != nullptr ? media[i] : kNoVoxel;
    }
};

/// The vertex at the end of a ray that has a hit or meets the ground. The air beyond glass is itself a clear
/// glass of index 1, with the finish of the glass that it touches.
SVO_HOST_DEVICE Vertex path_vertex(const SampleJob& job, const Ray& ray, const WalkHit& hit,
                                   std::uint32_t medium) {
    if (!hit.found()) return ground_vertex(job, ray);
    const bool in_air = medium == kNoVoxel;
    const Attribute around = in_air ? Attribute{} : job.scene.attributes[medium];
    const Surface<float> surface = in_air ? find_surface(job.scene, ray, hit)
                                          : find_surface<Query::leave>(job.scene, ray, hit, around.material);
    const bool into_air = surface.voxel == kNoVoxel;
    if (into_air && surface.cell.z < 0 && meets_ground(job, ray)) return ground_vertex(job, ray);
    Vertex vertex = vertex_on(job, ray, surface, into_air ? around : job.scene.attributes[surface.voxel]);
    if (into_air)
        vertex.material = {.kind = MaterialKind::glass, .roughness = vertex.material.roughness, .ior = 1};
    return vertex;
}

/// How far a ray of Query::leave went through its glass.
SVO_HOST_DEVICE float length_in_glass(const Ray& ray, const WalkHit& hit) {
    const float end = glm::min(hit.t, ray.t_max);
    return end < kInfinity ? glm::max(end - ray.t_min, 0.0F) : 0;
}

struct StartPaths {
    SampleJob job;
    PixelBatch pixels;
    Path* paths;
    Quad* light;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const { finish(i, compute(fetch(i))); }

    SVO_HOST_DEVICE glm::ivec2 fetch(std::uint32_t i) const { return job.pixel(pixels.first + i); }
    SVO_HOST_DEVICE Aim compute(glm::ivec2 pixel) const { return aim_at(job, pixel); }

    SVO_HOST_DEVICE void finish(std::uint32_t i, const Aim& aim) const {
        rays[i] = camera_ray(job, aim);
        paths[i] = {.pixel = i, .seed = aim.seed};
        light[i] = {glm::vec3(0), 1};
    }
};

/// A pixel has one path, which gathers its light in a fixed order; the film gets it all at once.
struct FinishPaths {
    SampleJob job;
    PixelBatch pixels;
    const Quad* light;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        job.film_at(job.pixel(pixels.first + i)).add_light(light[i]);
    }
};

struct GatherRays {
    const Ray* from;
    const std::uint32_t* kept;
    Ray* to;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const { to[slot] = from[kept[slot]]; }
};

}  // namespace voxstage
