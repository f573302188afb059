// MagicaVoxel's render settings. Their units are not published, so these are matched by their defaults: a sun
// of 0.7 is ours at 1.

#include <cmath>

#include <glm/trigonometric.hpp>

#include "svo/io/core/text.hpp"
#include "svo/io/vox/vox_file.hpp"

namespace voxstage::vox {
namespace {

/// The first numbers of a value. A setting that is missing or damaged keeps its default, as it costs no
/// voxel.
glm::vec3 numbers_in(const Dict& settings, std::string_view key, glm::vec3 otherwise, float least,
                     float most) {
    std::vector<std::string_view> fields;
    split_fields(settings.text(key), ' ', fields);
    for (int i = 0; i < std::min<int>(3, static_cast<int>(fields.size())); ++i) {
        if (const auto value = parse_number<float>(fields[i]); value && std::isfinite(*value))
            otherwise[i] = std::clamp(*value, least, most);
    }
    return otherwise;
}

float number_in(const Dict& settings, std::string_view key, float otherwise, float most = 1) {
    return numbers_in(settings, key, glm::vec3(otherwise), 0, most).x;
}

glm::vec3 colour_in(const Dict& settings, std::string_view key, float grey) {
    return numbers_in(settings, key, glm::vec3(grey), 0, 255) / 255.0F;
}

}  // namespace

std::optional<StoredLook> parse_look(const std::map<std::string_view, Dict>& settings,
                                     const SceneData& scene) {
    constexpr float kUsualStrength = 0.7F;
    constexpr float kWidestSunDegrees = 40;
    if (settings.empty()) return std::nullopt;
    const auto of = [&](std::string_view type) {
        return settings.contains(type) ? settings.at(type) : Dict();
    };
    // Until 0.99.5 each had a switch of its own.
    const auto is_on = [&](std::string_view type, std::string_view key) {
        return number_in(of("_setting"), key, number_in(of(type), "_enable", 0));
    };
    const Dict sun = of("_inf");
    const Dict fog = settings.contains("_fog_uni") ? of("_fog_uni") : of("_fog");
    const glm::vec2 angles = glm::radians(numbers_in(sun, "_angle", glm::vec3(50), -720, 720));
    const glm::ivec3 size = scene.tree.size();
    const bool has_even_sky = number_in(of("_env"), "_mode", 0) == 0;
    return StoredLook{
        .sun_direction = {std::sin(angles.y) * std::cos(angles.x), -std::cos(angles.y) * std::cos(angles.x),
                          std::sin(angles.x)},
        .sun_colour = colour_in(sun, "_k", 255),
        .sun_strength = number_in(sun, "_i", kUsualStrength, 100) / kUsualStrength,
        .sun_size_degrees = number_in(sun, "_area", 0.07F) * kWidestSunDegrees,
        .sky_colour = colour_in(of("_uni"), "_k", 255),
        .sky_strength = has_even_sky ? number_in(of("_uni"), "_i", kUsualStrength, 100) : 1,
        .has_even_sky = has_even_sky ? 1.0F : 0.0F,
        .ground_colour = colour_in(of("_ground"), "_color", 80),
        .has_ground = is_on("_ground", "_ground"),
        .background_colour = colour_in(of("_bg"), "_color", 0),
        .has_background = is_on("_bg", "_bg_c"),
        .fog_colour = colour_in(fog, "_k", 255),
        .fog_depth = number_in(fog, "_enable", 1) * number_in(fog, "_d", 0) *
                     static_cast<float>(std::max({size.x, size.y, size.z})) / 100,
        .edges = is_on("_edge", "_edge") * 0.7F,
        .bloom = number_in(of("_bloom"), "_scale", 0) > 0 ? number_in(of("_bloom"), "_mix", 0) : 0,
        .exposure = std::log2(std::max(number_in(of("_film"), "_expo", 1, 1000), 0.001F)),
        .is_filmic = number_in(of("_film"), "_aces", 0)};
}

}  // namespace voxstage::vox
