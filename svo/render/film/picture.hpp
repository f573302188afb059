#pragma once

#include "svo/render/film/denoise.hpp"

namespace voxstage {

/// The colour and the alpha of each pixel, from the latest pass that has them.
struct Picture {
    const Quad* pixels = nullptr;
    float scale = 1;
    const Quad* denoised = nullptr;  // Light, which takes the place of
    float denoised_share = 1;        // this much of the film's.
    bool is_film = true;

    SVO_HOST_DEVICE Quad at(const DevelopJob& job, std::uint32_t i) const {
        Quad mean = pixels[i] * scale;
        if (!is_film) return mean;
        const bool may_catch = job.transparent_background && shows_light(job.shading);
        float clear = may_catch ? glm::max(job.film.albedo[i].w, 0.0F) * scale : 0;
        if (denoised != nullptr && is_all_caught(job, i)) {
            clear = clear * (1 - denoised_share) + denoised[i].xyz.x * denoised_share;
        } else if (denoised != nullptr) {
            mean.xyz =
                mean.xyz * (1 - denoised_share) + denoised[i].xyz * mean_albedo(job, i) * denoised_share;
        }
        constexpr float kBeyondNoise = 1.04F;  // Or the open ground would keep a faint mottle.
        return {mean.xyz, glm::max(mean.w - clear * kBeyondNoise, 0.0F)};
    }
};

}  // namespace voxstage
