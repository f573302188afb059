#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "voxstage/camera.hpp"
#include "voxstage/export.hpp"

namespace voxstage {

inline constexpr int kMaxImageSide = 16384;
inline constexpr int kMaxBounces = 64;
/// The most samples of a pixel that go through the GPU together.
inline constexpr std::uint32_t kSamplesAtOnce = 32;

enum class Shading : std::uint8_t {
    flat,    // The voxels' own colours.
    lit,     // Sun shadows, ambient occlusion, sky and emission.
    path,    // Path tracing, with metal, glass and lamps.
    normal,  // The direction of each face.
    depth,   // Near is bright, far is dark.
    steps,   // Heat maps: of the steps that each ray took,
    warp,    // of the efficiency of the warps that carried it,
    pass,    // and of the trace pass that it ended in.
};

/// The light from every direction.
class Environment;

/// Reads an equirectangular Radiance .hdr or OpenEXR image.
VOXSTAGE_API std::shared_ptr<const Environment> load_environment(const std::filesystem::path& path);

struct Lighting {
    glm::vec3 sun_direction{-0.3F, -0.6F, 0.7F};  // Towards the sun; any length.
    float sun_size_degrees = 3;                   // Its diameter, 0 to 90, which softens the shadows.
    float sun_strength = 1;
    float sky_strength = 1;  // Scales the environment too.
    float emission_strength = 1;
    std::shared_ptr<const Environment> environment{};  // Takes the place of the sun and the sky.
    float environment_degrees = 0;                     // Turns it about Z, anticlockwise from above.
    glm::vec3 sun_colour{1};                // sRGB, 0 to 1. It filters the sun's own, which is white at noon.
    std::optional<glm::vec3> sky_colour{};  // An even sky, in sRGB, in place of the daylight's.

    friend bool operator==(const Lighting&, const Lighting&) = default;
};

/// An endless matte plane at z = 0, for `lit` and `path`.
struct Ground {
    bool enabled = false;
    glm::vec3 colour{0.6F};  // sRGB, 0 to 1.
    /// Over a transparent or a plain background, only the shadows on it are seen.
    bool catches_shadows = false;

    friend bool operator==(const Ground&, const Ground&) = default;
};

/// Takes the sky's place in the picture, but not in the light. Its sRGB colours are shown as they are.
struct Background {
    bool enabled = false;
    glm::vec3 top{1};
    glm::vec3 bottom{1};

    friend bool operator==(const Background&, const Background&) = default;
};

/// Haze between the camera and what it sees, for `lit` and `path`.
struct Fog {
    float depth = 0;  // At 1, it hides 63% of what lies as far into the scene as that is long.
    std::optional<glm::vec3> colour{};  // sRGB. By default that of the background, or the sky.

    friend bool operator==(const Fog&, const Fog&) = default;
};

/// What a picture takes over from the one before, in `lit` and `path`.
enum class Temporal : std::uint8_t {
    off,
    on,     // Its light and its pixels. The noise that remains is smoothed.
    quick,  // Only its pixels, which costs a CPU little.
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
    Background background{};
    Fog fog{};
    float edges = 0;           // How much the rim of each voxel's face is darkened, 0 to 1.
    bool clear_glass = false;  // `lit` sees through glass, which is slower, and does without level of detail.
    bool clay = false;         // Every voxel is matte and pale.
    /// It applies while only the camera, the size and `frame` change. Give each picture a new `frame`.
    Temporal temporal = Temporal::off;

    /// What the film holds: the window, or the whole image.
    Window film_window() const { return window.value_or(Window{{0, 0}, size}); }

    friend bool operator==(const RenderSettings&, const RenderSettings&) = default;
};

enum class ToneMap : std::uint8_t { neutral, filmic, linear };

/// How far, in pixels, the denoiser looks around a pixel.
inline constexpr int kDenoiseMargin = 40;

/// How the film becomes pixels. Changing these keeps the samples.
struct DevelopSettings {
    float exposure = 0;  // In stops.
    ToneMap tone_map = ToneMap::neutral;
    bool denoise = false;
    int most_steps = 128;  // The hot end of the `steps` heat map,
    int last_pass = 3;     // and that of `pass`.
    float bloom = 0;       // The share of the light above white that is added as a glow. Not within a window.
    float reuse = 1;       // Fades RenderSettings::temporal: at 0, the picture is the film's alone.

    friend bool operator==(const DevelopSettings&, const DevelopSettings&) = default;
};

}  // namespace voxstage
