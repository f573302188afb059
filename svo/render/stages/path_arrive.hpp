#pragma once

#include "svo/render/stages/path_state.hpp"

namespace voxstage {

/// The first half of a vertex: adds the light that a path's ray has run into, and decides whether it goes on.
struct Arrival {
    const SampleJob& job;
    Path& path;
    const Ray& ray;

    /// For a ray that meets nothing.
    SVO_HOST_DEVICE void escape() const {
        if (path.is_camera_ray()) {
            path.light = path.throughput * see_background(job, job.film_at(path.film_index), ray);
            return;
        }
        glm::vec3 radiance;
        if (path.pdf > 0) {
            radiance = job.sky.beside_sample(ray.direction, path.pdf);
        } else {
            radiance = job.sky.dome(ray.direction) + job.sky.source(ray.direction).radiance;
            // No shadow ray can follow a refraction, so a sun found behind frosted glass would be a firefly.
            constexpr float kBrightestThroughGlass = 16;
            if (job.light_sampling)
                radiance *= kBrightestThroughGlass / glm::max(peak(radiance), +kBrightestThroughGlass);
        }
        path.light += path.throughput * radiance;
    }

    /// For a ray that has a hit, or meets the ground. `medium` is as in path_vertex().
    SVO_HOST_DEVICE bool goes_on(const WalkHit& hit, std::uint32_t medium) const {
        glm::vec3 colour = job.ground.colour;
        bool is_glass = hit.found() && hit.voxel == kNoVoxel;
        if (hit.found() && !is_glass) {
            const Attribute attribute = job.scene.attributes[hit.voxel];
            // In `lit`, lamps glow but light nothing.
            if (job.palette.material(attribute).emission > 0 && (!job.clear_glass || path.bounces == 0))
                add_emission(path_vertex(job, ray, hit, medium));
            is_glass = job.palette.is_glass(attribute) && hit.level() != kDropletLevel;
            colour = job.palette.colour(attribute);
        }
        if (path.is_camera_ray()) return true;
        if (is_glass ? path.crossings >= kMaxCrossings : path.bounces >= job.bounces) return false;
        return survives_roulette(is_glass ? glm::vec3(1) : colour);
    }

    SVO_HOST_DEVICE void add_emission(const Vertex& vertex) const {
        float weight = vertex.material.emission * job.emission_strength;
        if (path.pdf > 0 && job.lamps != nullptr) {
            const LampSampler lamps(job.lamps, ray.origin - ray.direction * path.travelled, path.normal());
            const Surface<float>& lamp = vertex.surface;
            weight *= mis_weight(path.pdf,
                                 lamps.pdf(lamp.cell, lamp.normal, ray.direction, path.travelled + lamp.t));
        }
        path.light += path.throughput * vertex.colour * weight;
    }

    /// Russian roulette ends dim paths. It comes before shading, so an ended path costs no shadow ray and no
    /// place in the next queue.
    SVO_HOST_DEVICE bool survives_roulette(glm::vec3 colour) const {
        constexpr int kSafeBounces = 2;
        constexpr float kSafeThroughput = 0.25F;
        if (path.bounces < kSafeBounces) return peak(path.throughput) > 0;
        const float chance = peak(path.throughput * colour) / kSafeThroughput;
        if (chance >= 1) return true;
        if (!(path.sampler().pair(Use::roulette).x < chance)) return false;
        path.throughput /= chance;
        return true;
    }
};

}  // namespace voxstage
