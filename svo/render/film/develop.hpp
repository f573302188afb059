#pragma once

#include "svo/render/film/bloom.hpp"
#include "svo/render/film/heat_scale.hpp"
#include "svo/trace/fixed_point.hpp"

namespace voxstage {

/// The neutral tone map. Light below the knee is unchanged; above it, the brightest channel bends towards 1
/// and the colour pales.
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

/// A picture's pixels, exposed and with their bloom.
struct Exposure {
    Picture picture;
    float gain;
    BloomLevel bloom;  // Or one without texels.

    SVO_HOST_DEVICE Quad pixel(const DevelopJob& job, std::uint32_t i) const {
        const Quad mean = picture.at(job, i);
        if (bloom.texels == nullptr) return {mean.xyz * gain, mean.w};
        const glm::vec3 glow = bloom.enlarged(job.film.pixel(i)) * job.settings.bloom;
        return {mean.xyz * gain + glow, mean.w + (1 - mean.w) * glm::min(peak(glow), 1.0F)};
    }
};

/// In sRGB.
SVO_HOST_DEVICE glm::vec3 background_at(const DevelopJob& job, std::uint32_t i) {
    const float down = (static_cast<float>(job.film.origin.y + job.film.pixel(i).y) + 0.5F) /
                       static_cast<float>(job.image_size.y);
    return job.background.top + (job.background.bottom - job.background.top) * down;
}

SVO_HOST_DEVICE float opacity(const DevelopJob& job, Quad pixel) {
    return job.transparent_background ? pixel.w : 1;
}

/// The bytes of an Rgba8, red lowest.
SVO_HOST_DEVICE std::uint32_t pack_codes(glm::vec3 colour, float alpha) {
    const auto code = [](float value) {
        const float raised = fixed::min(fixed::max(value, 0), 1) * 255 + 0.5F;
        return static_cast<std::uint32_t>(static_cast<int>(raised));
    };
    return code(colour.r) | code(colour.g) << 8 | code(colour.b) << 16 | code(alpha) << 24;
}

SVO_HOST_DEVICE Rgba8 unpack_codes(std::uint32_t codes) {
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(codes >> shift); };
    return {byte(0), byte(8), byte(16), byte(24)};
}

struct DevelopLinear {
    DevelopJob job;
    Exposure exposure;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const Quad pixel = exposure.pixel(job, i);
        job.linear[i] = job.background.enabled
                            ? Quad{pixel.xyz + srgb_to_linear(background_at(job, i)) * (1 - pixel.w), 1}
                            : Quad{pixel.xyz, opacity(job, pixel)};
    }
};

struct DevelopHeat {
    DevelopJob job;
    float cold;  // The ends of the scale.
    float hot;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const Quad pixel = job.film.sums[i] * (1 / static_cast<float>(job.samples));
        const glm::vec3 shown =
            pixel.w == 0 ? glm::vec3(0) : heat_colour((pixel.xyz.x / pixel.w - cold) / (hot - cold));
        job.pixels[i] = unpack_codes(pack_codes(shown, opacity(job, pixel)));
    }
};

struct DevelopPixels {
    DevelopJob job;
    Exposure exposure;

    static constexpr int kData = -1;  // In place of a ToneMap: normals and depths are shown as they are.

    struct Pixel {
        glm::vec3 value;
        float alpha;
        int curve;  // The same for all, but GCC 12 vectorises only choices that might differ.
    };

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const { finish(i, compute(fetch(i))); }

    SVO_HOST_DEVICE Pixel fetch(std::uint32_t i) const {
        const Quad pixel = exposure.pixel(job, i);
        const bool is_data = job.shading == Shading::normal || job.shading == Shading::depth;
        const ToneMap tones = shows_light(job.shading) ? job.settings.tone_map : ToneMap::linear;
        return {pixel.xyz, opacity(job, pixel), is_data ? +kData : static_cast<int>(tones)};
    }

    SVO_HOST_DEVICE static std::uint32_t compute(Pixel pixel) {
        glm::vec3 value = pixel.value * (pixel.alpha > 0 ? 1 / pixel.alpha : 0);
        if (pixel.curve == static_cast<int>(ToneMap::neutral)) value = neutral_tones(value);
        if (pixel.curve == static_cast<int>(ToneMap::filmic)) value = filmic_tones(value);
        if (pixel.curve != kData) value = quick_srgb(value);
        return pack_codes(value, pixel.alpha);
    }

    SVO_HOST_DEVICE void finish(std::uint32_t i, std::uint32_t codes) const {
        const Rgba8 own = unpack_codes(codes);
        job.pixels[i] = job.background.enabled ? over_background(i, own) : own;
    }

    SVO_HOST_DEVICE Rgba8 over_background(std::uint32_t i, Rgba8 own) const {
        // A gradient is dithered by less than a code, or it would show bands.
        const glm::uvec2 place = job.film.origin + job.film.pixel(i);
        const float noise = static_cast<float>(mix_bits(place.y << 16 | place.x) >> 8) * 0x1p-24F - 0.5F;
        const glm::vec3 behind =
            background_at(job, i) + (job.background.top != job.background.bottom ? noise / 255 : 0);
        return unpack_codes(pack_codes(
            glm::mix(behind, glm::vec3(own.r, own.g, own.b) / 255.0F, static_cast<float>(own.a) / 255), 1));
    }
};

}  // namespace voxstage
