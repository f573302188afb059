#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "svo/render/camera.hpp"

namespace voxstage {

class Environment;

inline constexpr int kMaxImageSide = 16384;
inline constexpr int kMaxBounces = 64;

enum class Shading : std::uint8_t { flat, lit, path, normal, depth, steps, warp, pass };

struct ShadingInfo {
    Shading shading;
    std::string_view name;
    int samples;  // How many a finished picture takes by default.
    std::string_view summary;
};

inline constexpr std::array<ShadingInfo, 8> kShadings{{
    {Shading::flat, "flat", 1, "the voxels' own colours"},
    {Shading::lit, "lit", 16, "sun shadows, ambient occlusion, sky and emission"},
    {Shading::path, "path", 64, "path tracing, with metal, glass and lamps"},
    {Shading::normal, "normal", 1, "the direction of each face"},
    {Shading::depth, "depth", 1, "near is bright, far is dark"},
    {Shading::steps, "steps", 1, "how many steps each ray took"},
    {Shading::warp, "warp", 1, "the efficiency of the warps that carried each ray"},
    {Shading::pass, "pass", 1, "the trace pass that each ray ended in"},
}};

constexpr const ShadingInfo& info(Shading shading) {
    return kShadings[static_cast<int>(shading)];
}

/// Whether the film holds light, to which exposure, tone mapping and the denoiser apply.
constexpr bool shows_light(Shading shading) {
    return shading == Shading::lit || shading == Shading::path;
}

constexpr bool is_heat_map(Shading shading) {
    return shading >= Shading::steps;
}

struct Lighting {
    glm::vec3 sun_direction{-0.3F, -0.6F, 0.7F};  // Towards the sun; any length.
    float sun_size_degrees = 3;                   // Its diameter, 0 to 90, which softens the shadows.
    float sun_strength = 1;
    float sky_strength = 1;  // Scales the environment too.
    float emission_strength = 1;
    std::shared_ptr<const Environment> environment{};  // Takes the place of the sun and the sky.
    float environment_degrees = 0;                     // Turns it about Z, anticlockwise from above.

    friend bool operator==(const Lighting&, const Lighting&) = default;
};

/// An endless matte plane at z = 0, for `lit` and `path`.
struct Ground {
    bool enabled = false;
    glm::vec3 colour{0.6F};  // sRGB, 0 to 1.

    friend bool operator==(const Ground&, const Ground&) = default;
};

/// Takes away all that lies where dot(normal, point) > offset, for light as well as for the camera.
struct Cutaway {
    bool enabled = false;
    glm::vec3 normal{0, 0, 1};
    float offset = 0;  // In cells, if the normal has unit length.

    friend bool operator==(const Cutaway&, const Cutaway&) = default;
};

/// A rectangle of an image, in pixels from its top left corner.
struct Window {
    glm::ivec2 origin{0};
    glm::ivec2 size{0};

    friend bool operator==(const Window&, const Window&) = default;
};

/// All that decides what a sample sees. When any of it changes, the film starts afresh.
struct RenderSettings {
    glm::ivec2 size{1280, 720};
    /// Renders only this part, with the very pixels that the whole image has there. Heat maps of warps are
    /// the exception, and a denoised window needs kDenoiseMargin more pixels on each side.
    std::optional<Window> window{};
    Camera camera{};
    Shading shading = Shading::lit;
    Lighting lighting{};
    Ground ground{};
    Cutaway cutaway{};
    bool transparent_background = false;
    bool level_of_detail = false;  // Camera rays stop at about a pixel's size. Not for `path`.
    int bounces = 4;               // For `path`, up to kMaxBounces. 1 is direct light alone.
    bool light_sampling = true;    // For `path`. Off, it reaches the same picture far more slowly.
    bool heat_of_bounce = false;   // Heat maps show one diffuse bounce in place of the camera ray.
    std::uint32_t seed = 0;
    std::uint32_t frame = 0;  // Of an animation. Only the random numbers depend on it.

    /// What the film holds: the window, or the whole image.
    Window film_window() const { return window.value_or(Window{{0, 0}, size}); }

    friend bool operator==(const RenderSettings&, const RenderSettings&) = default;
};

/// Throws UsageError if a setting is out of range.
void check(const RenderSettings& settings);

enum class ToneMap : std::uint8_t { neutral, filmic, linear };

struct ToneMapInfo {
    ToneMap tone_map;
    std::string_view name;
    std::string_view summary;
};

inline constexpr std::array<ToneMapInfo, 3> kToneMaps{{
    {ToneMap::neutral, "neutral", "keeps the palette's colours and rolls off the highlights"},
    {ToneMap::filmic, "filmic", "more contrast, like a photograph"},
    {ToneMap::linear, "linear", "clips at white"},
}};

constexpr const ToneMapInfo& info(ToneMap tone_map) {
    return kToneMaps[static_cast<int>(tone_map)];
}

/// How far, in pixels, the denoiser looks around a pixel.
inline constexpr int kDenoiseMargin = 40;

/// How the film becomes pixels. Changing these keeps the samples.
struct DevelopSettings {
    float exposure = 0;  // In stops.
    ToneMap tone_map = ToneMap::neutral;
    bool denoise = false;
    int most_steps = 128;  // The hot end of the `steps` heat map,
    int last_pass = 3;     // and that of `pass`.

    friend bool operator==(const DevelopSettings&, const DevelopSettings&) = default;
};

/// sRGB, not premultiplied. Row 0 of an image is the top one.
struct alignas(4) Rgba8 {
    std::uint8_t r, g, b, a;

    friend bool operator==(Rgba8, Rgba8) = default;
};

}  // namespace voxstage
