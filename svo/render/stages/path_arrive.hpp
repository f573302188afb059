#pragma once

#include "svo/render/stages/path_state.hpp"

namespace voxstage {

/// Adds the light that each ray has run into, and keeps the paths that go on.
struct Arrive {
    SampleJob job;
    PixelBatch pixels;
    Wave wave;
    Quad* light;
    bool knows_voxels;  // Not after Query::any.

    SVO_HOST_DEVICE bool operator()(std::uint32_t i) const {
        const Path path = wave.paths[i];
        const WalkHit hit = wave.hits[i];
        glm::vec3 colour = job.ground.colour;
        bool is_glass = false;
        if (!hit.found()) {
            const Ray ray = wave.rays[i];
            if (!meets_ground(job, ray)) {
                escape(path, ray);
                return false;
            }
        } else if (!knows_voxels) {
            return false;
        } else if (hit.voxel == kNoVoxel) {
            is_glass = true;
        } else {
            const Attribute attribute = job.scene.attributes[hit.voxel];
            if (job.palette.material(attribute).emission > 0) add_emission(path, i, hit);
            is_glass = job.palette.is_glass(attribute);
            colour = job.palette.colour(attribute);
        }
        if (path.is_camera_ray()) return true;
        if (is_glass ? path.crossings >= kMaxCrossings : path.bounces >= job.bounces) return false;
        return survives_roulette(path, i, is_glass ? glm::vec3(1) : colour);
    }

    SVO_HOST_DEVICE void escape(const Path& path, const Ray& ray) const {
        if (path.is_camera_ray()) {
            const FilmPixel pixel = job.film_at(job.pixel(pixels.first + path.pixel));
            light[path.pixel] = {path.throughput * see_background(job, pixel, ray), 0};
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
        light[path.pixel].xyz += path.throughput * radiance;
    }

    SVO_HOST_DEVICE void add_emission(const Path& path, std::uint32_t i, const WalkHit& hit) const {
        const Ray ray = wave.rays[i];
        const Vertex vertex = path_vertex(job, ray, hit, wave.medium(i));
        float weight = vertex.material.emission * job.emission_strength;
        if (path.pdf > 0 && job.lamps != nullptr) {
            const LampSampler lamps(job.lamps, ray.origin - ray.direction * path.travelled, path.normal());
            const Surface<float>& lamp = vertex.surface;
            weight *= mis_weight(path.pdf,
                                 lamps.pdf(lamp.cell, lamp.normal, ray.direction, path.travelled + lamp.t));
        }
        light[path.pixel].xyz += path.throughput * vertex.colour * weight;
    }

    /// Russian roulette ends dim paths. It comes before shading, so an ended path costs no shadow ray and no
    /// place in the next wave.
    SVO_HOST_DEVICE bool survives_roulette(const Path& path, std::uint32_t i, glm::vec3 colour) const {
        constexpr int kSafeBounces = 2;
        constexpr float kSafeThroughput = 0.25F;
        if (path.bounces < kSafeBounces) return peak(path.throughput) > 0;
        const float chance = peak(path.throughput * colour) / kSafeThroughput;
        if (chance >= 1) return true;
        if (!(path.sampler(job).pair(Use::roulette).x < chance)) return false;
        wave.paths[i].throughput = path.throughput / chance;
        return true;
    }
};

}  // namespace voxstage
