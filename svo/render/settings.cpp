#include "svo/render/settings.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

template <class Vector>
bool has_nan(Vector vector) {
    return glm::any(glm::isnan(vector));
}

void require_direction(glm::vec3 direction, std::string_view what) {
    if (!std::isnormal(glm::length(direction))) throw wrong_call("{} must be finite and not zero", what);
}

void require_within(float value, float most, std::string_view what) {
    if (!(value >= 0 && value <= most))
        throw wrong_call("{} lies between 0 and {}, not {}", what, most, value);
}

void require_colour(glm::vec3 colour, std::string_view what) {
    for (int c = 0; c < 3; ++c) require_within(colour[c], 1, what);
}

}  // namespace

void check(const RenderSettings& settings) {
    const glm::ivec2 size = settings.size;
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kMaxImageSide) {
        throw wrong_call("an image has 1 to {} pixels per side, not {}x{}", kMaxImageSide, size.x, size.y);
    }
    const Window window = settings.film_window();
    for (int a = 0; a < 2; ++a) {
        if (window.origin[a] < 0 || window.size[a] < 1 || window.size[a] > size[a] - window.origin[a]) {
            throw wrong_call("the window does not lie within the {}x{} image", size.x, size.y);
        }
    }
    constexpr float kStrongest = 1e6F;
    const Lighting& lighting = settings.lighting;
    require_direction(lighting.sun_direction, "the sun's direction");
    require_within(lighting.sun_size_degrees, 90, "the sun's size");
    require_within(lighting.sun_strength, kStrongest, "the sun's strength");
    require_within(lighting.sky_strength, kStrongest, "the sky's strength");
    require_within(lighting.emission_strength, kStrongest, "the strength of emission");
    if (!std::isfinite(lighting.environment_degrees))
        throw wrong_call("the environment's angle must be finite");
    require_within(static_cast<float>(settings.bounces), kMaxBounces, "the number of bounces");
    require_colour(settings.ground.colour, "the ground's colour");
    require_colour(lighting.sun_colour, "the sun's colour");
    require_colour(lighting.sky_colour.value_or(glm::vec3(0)), "the sky's colour");
    require_colour(settings.fog.colour.value_or(glm::vec3(0)), "the fog's colour");
    for (const glm::vec3 colour : {settings.background.top, settings.background.bottom})
        require_colour(colour, "the background's colour");
    require_within(settings.fog.depth, kStrongest, "the fog's depth");
    require_within(settings.edges, 1, "the strength of the edges");
    if (static_cast<std::size_t>(settings.shading) >= kShadings.size())
        throw wrong_call("there is no such shading");
    // Even an unused NaN would make the settings seem changed, and so restart the film at every sample.
    const Camera& camera = settings.camera;
    if (has_nan(camera.eye) || has_nan(camera.target) ||
        has_nan(glm::vec4(settings.cutaway.normal, settings.cutaway.offset)) ||
        has_nan(
            glm::dvec4(camera.fov_degrees, camera.ortho_height, camera.aperture, camera.focus_distance))) {
        throw wrong_call("a setting is not a number");
    }
    if (settings.cutaway.enabled) require_direction(settings.cutaway.normal, "the cutaway's normal");
}

void check(const DevelopSettings& settings) {
    require_within(std::abs(settings.exposure), 32, "the size of the exposure");
    require_within(settings.bloom, 1, "the bloom");
    require_within(settings.reuse, 1, "the share of reuse");
    if (static_cast<std::size_t>(settings.tone_map) >= kToneMaps.size())
        throw wrong_call("there is no such tone map");
    if (settings.most_steps < 1 || settings.last_pass < 1)
        throw wrong_call("the hot end of a heat map is at least 1");
}

}  // namespace voxstage
