#pragma once

#include "svo/render/heat_scale.hpp"
#include "svo/render/stages/denoise.hpp"
#include "svo/trace/fixed_point.hpp"

namespace voxstage {

/// Leaves all below the knee as it is. Above it the brightest channel bends towards 1, and the colour pales.
SVO_HOST_DEVICE glm::vec3 neutral_tones(glm::vec3 light) {
    constexpr float kKnee = 0.65F;
    constexpr float kRoom = 1 - kKnee;
    const float brightest = peak(light);
    if (brightest <= kKnee) return light;
    const float bent = 1 - kRoom * kRoom / (brightest - kKnee + kRoom);
    return glm::mix(glm::vec3(bent), light * (bent / brightest), 1 / (1 + 0.2F * (brightest - bent)));
}

/// Narkowicz's fit to the ACES curve.
SVO_HOST_DEVICE glm::vec3 filmic_tones(glm::vec3 light) {
    const glm::vec3 x = light * 0.7F;
    return x * (2.51F * x + 0.03F) / (x * (2.43F * x + 0.59F) + 0.14F);
}

/// linear_to_srgb, clamped and good to a hundredth of an 8-bit code. Three calls of powf took a quarter of a
/// flat frame on the CPU, so this is a Chebyshev fit in the fourth root.
SVO_HOST_DEVICE glm::vec3 quick_srgb(glm::vec3 linear) {
    glm::vec3 encoded;
    for (int c = 0; c < 3; ++c) {
        const float x = fixed::min(fixed::max(linear[c], 0), 1);
        const float r = sqrtf(sqrtf(x));
        const float high_terms = -0.5575556F + r * (0.2727522F - r * 0.062759F);
        const float curve = -0.0616297F + r * (0.164974F + r * (1.244214F + r * high_terms));
        encoded[c] = x <= 0.0031308F ? x * 12.92F : curve;
    }
    return encoded;
}

struct DevelopPixels {
    DevelopJob job;
    const Quad* denoised;  // Or null.
    float cold;            // The ends of a heat map's scale.
    float hot;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        Quad pixel = job.film.sums[i] * (1 / static_cast<float>(job.samples));
        if (denoised != nullptr) pixel.xyz = denoised[i].xyz * mean_albedo(job, i);
        if (shows_light(job.shading)) pixel.xyz *= exp2f(job.settings.exposure);
        const float alpha = job.transparent_background ? pixel.w : 1;
        if (job.linear != nullptr) {
            job.linear[i] = {pixel.xyz, alpha};
            return;
        }
        const glm::vec3 shown =
            is_heat_map(job.shading) ? heat(pixel) : encoded(alpha > 0 ? pixel.xyz / alpha : glm::vec3(0));
        const glm::ivec4 codes = glm::clamp(glm::vec4(shown, alpha), 0.0F, 1.0F) * 255.0F + 0.5F;
        const auto byte = [](int code) { return static_cast<std::uint8_t>(code); };
        job.pixels[i] = {byte(codes.r), byte(codes.g), byte(codes.b), byte(codes.a)};
    }

    SVO_HOST_DEVICE glm::vec3 heat(Quad pixel) const {
        if (pixel.w == 0) return glm::vec3(0);
        return heat_colour((pixel.xyz.x / pixel.w - cold) / (hot - cold));
    }

    SVO_HOST_DEVICE glm::vec3 encoded(glm::vec3 value) const {
        if (job.shading == Shading::normal || job.shading == Shading::depth) return value;
        if (shows_light(job.shading)) {
            if (job.settings.tone_map == ToneMap::neutral) value = neutral_tones(value);
            if (job.settings.tone_map == ToneMap::filmic) value = filmic_tones(value);
        }
        return quick_srgb(value);
    }
};

}  // namespace voxstage
