#pragma once

#include "svo/render/light/environment_view.hpp"

namespace voxstage {

struct Lighting;

/// The radiance of a white floor under an overhead sun of strength 1.
inline constexpr float kSunlitWhite = 1.25F;

/// The light from beyond the scene, in two parts: a smooth dome, which bounce rays find well enough, and a
/// source to aim shadow rays at. That is the sun, or else the environment, which has no dome.
struct Sky {
    glm::vec3 zenith{0};
    glm::vec3 horizon{0};
    glm::vec3 nadir{0};
    glm::vec3 glow{0};  // Around the sun.
    Basis sun{};
    glm::vec3 sun_radiance{0};
    float sun_height = 1;  // Of its cap on the unit sphere.
    EnvironmentView environment{};

    SVO_HOST_DEVICE glm::vec3 dome(glm::vec3 direction) const {
        const float haze = square(square(1 - fabsf(direction.z)));
        const float near_sun = square(square(glm::max(glm::dot(direction, sun.z), 0.0F)));
        return glm::mix(direction.z > 0 ? zenith : nadir, horizon, haze) +
               glow * (near_sun * haze + square(square(near_sun)));
    }

    /// The radiance and the density that sample_source() gives to `direction`.
    SVO_HOST_DEVICE LightSample source(glm::vec3 direction) const {
        if (environment.radiance != nullptr) return environment.look(direction);
        const glm::vec3 chord = direction - sun.z;  // Unlike a cosine, it resolves a small sun.
        return glm::dot(chord, chord) < 2 * sun_height ? sunlight(direction) : LightSample{};
    }

    SVO_HOST_DEVICE glm::vec3 sun_direction(glm::vec2 random) const {
        return sun.to_world(cap_direction(sun_height, random));
    }

    /// `to_sun` is sun_direction(random), which is arithmetic alone and so is worth finding beforehand.
    SVO_HOST_DEVICE LightSample sample_source(glm::vec2 random, glm::vec3 to_sun) const {
        return environment.radiance != nullptr ? environment.sample(random) : sunlight(to_sun);
    }

    SVO_HOST_DEVICE LightSample sample_source(glm::vec2 random) const {
        return sample_source(random, sun_direction(random));
    }

    /// What a bounce ray that was drawn with density `pdf` adds to a sample of the source.
    SVO_HOST_DEVICE glm::vec3 beside_sample(glm::vec3 direction, float pdf) const {
        const LightSample light = source(direction);
        if (light.pdf == 0) return dome(direction) + light.radiance;
        return dome(direction) + light.radiance * mis_weight(pdf, light.pdf);
    }

    /// The colour of distant haze. It leaves an environment's sun out.
    SVO_HOST_DEVICE glm::vec3 haze(glm::vec3 direction) const {
        if (environment.radiance == nullptr) return dome(direction);
        return glm::min(environment.smooth(direction), 2 * environment.strength);
    }

    /// The whole sky, dome and source, for camera rays.
    SVO_HOST_DEVICE glm::vec3 backdrop(glm::vec3 direction) const {
        if (environment.radiance != nullptr) return environment.smooth(direction);
        return dome(direction) + source(direction).radiance;
    }

private:
    SVO_HOST_DEVICE LightSample sunlight(glm::vec3 direction) const {
        return {direction, kInfinity, sun_radiance, 1 / (2 * kPi * sun_height)};
    }
};

/// The sun is white overhead and reddens as it sinks, and the dome follows it into the night.
Sky daylight(const Lighting& lighting);

/// Of a white floor in the open. An environment must be in host memory.
float open_ground_luminance(const Sky& sky);

}  // namespace voxstage
