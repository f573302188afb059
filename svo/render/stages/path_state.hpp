#pragma once

#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

namespace voxstage {

/// Crossing glass and being reflected inside it are not counted as bounces, or glass would turn black.
inline constexpr int kMaxCrossings = 14;

/// What a path carries beside its ray.
struct alignas(16) Path {
    glm::vec3 throughput{1};
    float pdf = 0;        // Of the ray's direction, if a shadow ray competed with it for the light; else 0.
    glm::vec3 light{0};   // So far. It is summed in a fixed order, and the film gets it all at once.
    float travelled = 0;  // From the last bounce to the ray's origin, straight through glass.
    glm::vec3 beam{0};    // What the last vertex's shadow ray adds if nothing blocks it.
    std::uint32_t seed = 0;  // Of its pixel's Sampler.
    std::uint32_t sample = 0;
    std::uint32_t film_index = 0;
    std::uint8_t bounces = 0;
    std::uint8_t crossings = 0;
    std::uint8_t face : 6 = 0;       // The normal at the last bounce, packed.
    std::uint8_t is_caught : 2 = 0;  // As in Veil.
    std::uint8_t haze = 0;           // The least GGX alpha that it finds from here on, in 256ths.

    SVO_HOST_DEVICE bool is_camera_ray() const { return bounces + crossings == 0; }

    SVO_HOST_DEVICE bool casts_shadow() const { return peak(beam) > 0; }

    SVO_HOST_DEVICE Sampler sampler() const {
        return {seed, sample, static_cast<std::uint32_t>(bounces + crossings)};
    }

    SVO_HOST_DEVICE void set_normal(glm::vec3 normal) {
        const glm::ivec3 rounded = normal + 1.5F;
        face = (rounded.x | rounded.y << 2 | rounded.z << 4) & 63;
    }

    SVO_HOST_DEVICE glm::vec3 normal() const { return glm::ivec3(face & 3, (face >> 2) & 3, face >> 4) - 1; }
};
static_assert(sizeof(Path) == 64);

/// Marks a hit as a droplet inside a cloud, whose cell() is then the way that it faces.
inline constexpr std::uint32_t kDropletLevel = 15;

/// The vertex at the end of a ray that has a hit or meets the ground. `medium` is the voxel of glass that the
/// ray started in, or kNoVoxel. The air beyond glass is itself a clear glass of index 1, with the finish of
/// the glass that it touches. With find_entry() as `entry` it is quicker.
SVO_HOST_DEVICE Vertex path_vertex(const SampleJob& job, const Ray& ray, const WalkHit& hit,
                                   std::uint32_t medium, const Entry& entry = {}) {
    if (!hit.found()) return ground_vertex(job, ray);
    const bool in_air = medium == kNoVoxel;
    const Attribute around = in_air ? Attribute{} : job.scene.attributes[medium];
    if (hit.level() == kDropletLevel) {
        const Surface<float> droplet{hit.t, glm::ivec3(0), 0, hit.cell(), medium};
        return {droplet, ray.origin + ray.direction * hit.t, droplet.normal, job.palette.colour(around), {}};
    }
    const bool is_sure = (entry.normal.x | entry.normal.y | entry.normal.z) != 0;
    const Surface<float> surface = is_sure ? Surface<float>{entry.t, hit.cell(), 1, entry.normal, hit.voxel}
                                   : in_air
                                       ? find_surface(job.scene, ray, hit)
                                       : find_surface<Query::leave>(job.scene, ray, hit, around.material);
    const bool into_air = surface.voxel == kNoVoxel;
    if (into_air && surface.cell.z < 0 && meets_ground(job, ray)) return ground_vertex(job, ray);
    const Attribute attribute = into_air ? around : job.scene.attributes[surface.voxel];
    Vertex vertex = is_sure ? Vertex{surface, entry.point, entry.normal, job.palette.colour(attribute),
                                     job.palette.material(attribute)}
                            : vertex_on(job, ray, surface, attribute);
    if (into_air)
        vertex.material = {.kind = MaterialKind::glass, .roughness = vertex.material.roughness, .ior = 1};
    return vertex;
}

/// A path that is still its camera ray.
SVO_HOST_DEVICE Path new_path(const SampleJob& job, std::uint32_t item, glm::ivec2 pixel,
                              const Sampler& sampler) {
    Path path;
    path.seed = sampler.seed;
    path.sample = sampler.sample;
    path.film_index = job.film_index(item, pixel);
    return path;
}

SVO_HOST_DEVICE Path new_path(const SampleJob& job, std::uint32_t item) {
    const PixelSample at = job.sample_of(item);
    return new_path(job, item, at.pixel, job.sampler_at(at));
}

}  // namespace voxstage
