#include "svo/render/light/sky.hpp"

#include <algorithm>

#include <glm/exponential.hpp>
#include <glm/trigonometric.hpp>

#include "svo/render/settings.hpp"
#include "svo/scene/colour.hpp"

namespace voxstage {
namespace {

constexpr float kSmallestSunDegrees = 0.05F;

/// What the air leaves of sunlight, from the sine of the sun's elevation.
glm::vec3 sun_colour(float elevation) {
    const glm::vec3 extinction(0.05F, 0.16F, 0.38F);
    const float extra_air = 1.15F / (std::max(elevation, 0.0F) + 0.15F) - 1;
    return glm::exp(-extinction * extra_air) * glm::smoothstep(-0.05F, 0.02F, elevation);
}

}  // namespace

Sky daylight(const Lighting& lighting) {
    const glm::vec3 sun = glm::normalize(lighting.sun_direction);
    const auto by_hour = [&](glm::vec3 night, glm::vec3 dusk, glm::vec3 day) {
        const glm::vec3 lit = glm::mix(dusk, day, glm::smoothstep(0.0F, 0.4F, sun.z));
        return glm::mix(night, lit, glm::smoothstep(-0.25F, 0.05F, sun.z)) * lighting.sky_strength;
    };
    const float radius = glm::radians(std::max(lighting.sun_size_degrees, kSmallestSunDegrees)) / 2;
    Sky sky{
        .zenith = by_hour({0.004F, 0.007F, 0.02F}, {0.10F, 0.15F, 0.34F}, {0.17F, 0.35F, 0.72F}),
        .horizon = by_hour({0.015F, 0.022F, 0.045F}, {0.55F, 0.38F, 0.34F}, {0.62F, 0.74F, 0.88F}),
        .nadir = by_hour({0.004F, 0.005F, 0.009F}, {0.08F, 0.08F, 0.11F}, {0.27F, 0.33F, 0.42F}),
        .glow = by_hour({0, 0, 0}, {0.70F, 0.28F, 0.06F}, {0.30F, 0.26F, 0.18F}),
        .sun = Basis::around(sun),
        .sun_radiance = sun_colour(sun.z) * (kSunlitWhite * lighting.sun_strength) / square(std::sin(radius)),
        .sun_height = 2 * square(std::sin(radius / 2))};
    if (lighting.sun_colour != glm::vec3(1)) sky.sun_radiance *= srgb_to_linear(lighting.sun_colour);
    if (lighting.sky_colour) {
        sky.zenith = sky.horizon = sky.nadir = srgb_to_linear(*lighting.sky_colour) * lighting.sky_strength;
        sky.glow = glm::vec3(0);
    }
    return sky;
}

float open_ground_luminance(const Sky& sky) {
    constexpr int kSide = 48;
    float sum = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
        const glm::vec2 random = (glm::vec2(i % kSide, i / kSide) + 0.5F) / float{kSide};
        const LightSample source = sky.sample_source(random);
        sum += luminance(sky.dome(cosine_direction(random)));
        if (source.pdf > 0)
            sum += luminance(source.radiance) * std::max(source.direction.z, 0.0F) / (kPi * source.pdf);
    }
    return sum / (kSide * kSide);
}

}  // namespace voxstage
