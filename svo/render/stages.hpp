#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/render/job.hpp"
#include "svo/render/sampling.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {

SVO_HOST_DEVICE glm::vec3 linear_colour(Attribute attribute) {
    const glm::vec3 encoded = glm::vec3(attribute.r, attribute.g, attribute.b) / 255.0F;
    return encoded * encoded;
}

SVO_HOST_DEVICE glm::vec3 sky_radiance(const SunAndSky& lighting, glm::vec3 direction) {
    return glm::mix(glm::vec3(0.7F, 0.8F, 0.9F), glm::vec3(0.25F, 0.45F, 0.85F), fabsf(direction.z)) *
           lighting.sky_strength;
}

SVO_HOST_DEVICE float longest_side(const OctreeView& tree) {
    return static_cast<float>(std::max(std::max(tree.size.x, tree.size.y), tree.size.z));
}

struct GenerateCameraRays {
    SampleJob job;
    PixelBatch pixels;
    Ray* rays;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const std::uint32_t ray = pixels.first + i;
        const glm::vec2 jitter = job.sample == 0
                                     ? glm::vec2(0.5F)
                                     : random_pair(job.seed + mix_bits(job.frame), ray, 2 * job.sample);
        rays[i] = job.camera.through(glm::vec2(pixel_of_ray(ray, job.film.size)) + jitter);
    }
};

struct ShadeUnlit {
    SampleJob job;
    PixelBatch pixels;
    const Ray* rays;
    const Hit* hits;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        glm::vec3 colour(0);
        if (hits[i].found()) {
            const Surface<float> surface = find_surface(job.scene, rays[i], hits[i]);
            if (job.shading == Shading::flat) colour = linear_colour(job.scene.attributes[surface.voxel]);
            if (job.shading == Shading::normal) colour = glm::vec3(surface.normal) * 0.5F + 0.5F;
            if (job.shading == Shading::depth)
                colour = glm::vec3(1 / (1 + surface.t / longest_side(job.scene.tree)));
        }
        job.add_to_film(pixels.first + i, colour);
    }
};

/// Finishes the pixels that see the sky, and keeps the others.
struct ShadeSky {
    SampleJob job;
    PixelBatch pixels;
    const Ray* rays;
    const Hit* hits;

    SVO_HOST_DEVICE bool operator()(std::uint32_t i) const {
        if (hits[i].found()) return true;
        job.add_to_film(pixels.first + i, sky_radiance(job.lighting, rays[i].direction));
        return false;
    }
};

struct LitPoint {
    glm::vec3 emitted, sunlight, skylight;
};

struct LitQueues {
    LitPoint* points;
    Ray* shadow_rays;
    Hit* shadow_hits;
    Ray* occlusion_rays;
    Hit* occlusion_hits;
};

struct GenerateLightRays {
    SampleJob job;
    PixelBatch pixels;
    const Ray* rays;
    const Hit* hits;
    const std::uint32_t* lit;
    LitQueues queues;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const std::uint32_t i = lit[slot];
        const Surface<float> surface = find_surface(job.scene, rays[i], hits[i]);
        const Attribute attribute = job.scene.attributes[surface.voxel];
        const glm::vec3 albedo = linear_colour(attribute);
        const glm::vec3 normal = surface.normal;
        const glm::vec3 origin = spawn_point(job.scene.tree, rays[i], surface);
        const glm::vec3 bounce = cosine_direction(
            normal, random_pair(job.seed + mix_bits(job.frame), pixels.first + i, 2 * job.sample + 1));
        const float facing = glm::max(glm::dot(normal, job.lighting.sun_direction), 0.0F);
        queues.shadow_rays[slot] = {origin, 0, job.lighting.sun_direction, facing > 0 ? kInfinity : 0};
        queues.occlusion_rays[slot] = {origin, 0, bounce, longest_side(job.scene.tree) / 16};
        queues.points[slot] = {
            albedo * job.materials[attribute.material].emission * job.lighting.emission_strength,
            albedo * facing * job.lighting.sun_strength, albedo * sky_radiance(job.lighting, bounce) * 0.6F};
    }
};

struct ShadeLit {
    SampleJob job;
    PixelBatch pixels;
    const std::uint32_t* lit;
    LitQueues queues;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        const LitPoint point = queues.points[slot];
        glm::vec3 colour = point.emitted;
        if (!queues.shadow_hits[slot].found()) colour += point.sunlight;
        if (!queues.occlusion_hits[slot].found()) colour += point.skylight;
        job.add_to_film(pixels.first + lit[slot], colour);
    }
};

struct DevelopPixels {
    DevelopJob job;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const glm::vec4 mean =
            job.film.sums[i] * (exp2f(job.settings.exposure) / static_cast<float>(job.samples));
        const auto encode = [](float value) {
            return static_cast<std::uint8_t>(lrintf(sqrtf(glm::clamp(value, 0.0F, 1.0F)) * 255));
        };
        job.pixels[i] = {encode(mean.r), encode(mean.g), encode(mean.b), 255};
    }
};

}  // namespace voxstage
