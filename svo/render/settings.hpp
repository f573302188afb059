#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "svo/render/camera.hpp"

namespace voxstage {

inline constexpr int kMaxImageSide = 16384;

enum class Shading : std::uint8_t { flat, lit, normal, depth };

struct ShadingInfo {
    Shading shading;
    std::string_view name;
    int samples;  // How many a finished picture takes by default.
};

inline constexpr std::array<ShadingInfo, 4> kShadings{{
    {Shading::flat, "flat", 1},
    {Shading::lit, "lit", 16},
    {Shading::normal, "normal", 1},
    {Shading::depth, "depth", 1},
}};

constexpr const ShadingInfo& info(Shading shading) {
    return kShadings[static_cast<int>(shading)];
}

struct Lighting {
    glm::vec3 sun_direction{0.35F, -0.55F, 0.65F};  // Towards the sun; any length.
    float sun_strength = 1;
    float sky_strength = 1;
    float emission_strength = 1;

    friend bool operator==(const Lighting&, const Lighting&) = default;
};

/// All that decides what a sample sees. When any of it changes, the film starts afresh.
struct RenderSettings {
    glm::ivec2 size{1280, 720};
    Camera camera{};
    Shading shading = Shading::lit;
    Lighting lighting{};
    std::uint32_t seed = 0;
    std::uint32_t frame = 0;  // Of an animation. Only the random numbers depend on it.

    friend bool operator==(const RenderSettings&, const RenderSettings&) = default;
};

/// How the film becomes pixels. Changing these keeps the samples.
struct DevelopSettings {
    float exposure = 0;  // In stops.

    friend bool operator==(const DevelopSettings&, const DevelopSettings&) = default;
};

/// sRGB. Row 0 of an image is the top one.
struct alignas(4) Rgba8 {
    std::uint8_t r, g, b, a;

    friend bool operator==(Rgba8, Rgba8) = default;
};

}  // namespace voxstage
