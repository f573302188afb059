#pragma once

#include "svo/render/film/denoise.hpp"

namespace voxstage {

/// The first step of Temporal (after Schied et al. 2017): adds to each pixel of `from` the light that its
/// very surface had in the last picture. The denoiser then has less to do.
struct ReuseLight {
    DevelopJob job;
    const Quad* from;

    static constexpr float kMostSamples = 20;
    static constexpr float kMostInMirrors = 6;  // What a mirror shows moves as the camera does.

    struct Found {
        Quad light{};
        float samples = 0;
    };

    SVO_HOST_DEVICE Found find(glm::vec2 place, Quad position, glm::vec3 normal) const {
        const History& past = job.past.history;
        // A voxel that is wider than two pixels shows the same face only if that lies in the same plane.
        const float per_tolerance = 8 / glm::max(2 * position.w, 0.5F);
        const glm::vec2 corner = glm::floor(place - 0.5F);
        const glm::vec2 share = place - 0.5F - corner;
        const glm::vec4 across = PastCamera::spline(share.x, 0.5F);
        const glm::vec4 down = PastCamera::spline(share.y, 0.5F);

        Found soft;
        Quad sharp{};
        float soft_total = 0;
        float sharp_total = 0;
        SVO_UNROLL
        for (int tap = 0; tap < 16; ++tap) {
            const glm::ivec2 offset = glm::ivec2(tap % 4, tap / 4) - 1;
            const std::uint32_t j = job.past.camera.index(glm::ivec2(corner) + offset);
            const Quad its_normal = past.surfaces.normals[j];
            const float likeness =
                its_normal.w * falloff(unlikeness(position.xyz, normal, Quad(past.surfaces.positions[j]).xyz,
                                                  its_normal.xyz, per_tolerance));
            if (likeness == 0) continue;
            // Bilinear, but a little goes to the ring around, for when no nearer pixel saw this face.
            const glm::vec2 off = glm::abs(glm::vec2(offset) - share);
            const glm::vec2 near = glm::max(1.0F - off, 0.0F);
            const float weight = (near.x * near.y + 0.002F * (2 - off.x) * (2 - off.y)) * likeness;
            const Quad light = past.light[j];
            soft = {soft.light + light * weight, soft.samples + past.light_samples[j] * weight};
            soft_total += weight;
            sharp = sharp + light * (across[tap % 4] * down[tap / 4] * likeness);
            sharp_total += across[tap % 4] * down[tap / 4] * likeness;
        }
        if (soft_total < 0.001F) return {};
        // The spline holds only where most of its pixels count.
        const Quad light = sharp_total > 0.5F ? sharp * (1 / sharp_total) : soft.light * (1 / soft_total);
        return {{glm::max(light.xyz, 0.0F), glm::max(light.w, 0.0F)}, soft.samples / soft_total};
    }

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const Quad position = job.surfaces.positions[i];
        const Quad normal = job.surfaces.normals[i];
        const Past& past = job.past;
        const glm::vec2 place = glm::vec2(past.camera.see(position.xyz)) + 0.5F - job.aim;
        Found found;
        if (past.history.light != nullptr && normal.w > 0 && past.camera.holds(place))
            found = find(place, position, normal.xyz);

        const float most = job.film.albedo[i].w < 0 ? +kMostInMirrors : +kMostSamples;
        const float kept = past.is_still ? found.samples : glm::min(found.samples, most);
        const float all = static_cast<float>(job.samples) + kept;
        job.history.light[i] = from[i] * (1 - kept / all) + found.light * (kept / all);
        job.history.light_samples[i] = all;
    }
};

}  // namespace voxstage
