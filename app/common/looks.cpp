#include "app/common/looks.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "svo/util/error.hpp"

namespace voxstage {
namespace {

glm::vec3 srgb(std::uint32_t rgb) {
    return glm::vec3(rgb >> 16, (rgb >> 8) & 0xFF, rgb & 0xFF) / 255.0F;
}

/// Towards a sun that is `around` degrees from behind the camera, to its left, and `height` degrees up.
glm::vec3 sun_beside(const Camera& camera, double around, double height) {
    const glm::dvec3 back = camera.eye - camera.target;
    const double bearing = (back.x == 0 && back.y == 0 ? glm::radians(-90.0) : std::atan2(back.y, back.x)) -
                           glm::radians(around);
    return {std::cos(bearing), std::sin(bearing), std::tan(glm::radians(height))};
}

/// Whether the scene is around the camera, like a landscape or a room, and not a model in front of it.
bool surrounds(const SceneData& scene, const Camera& camera) {
    const glm::dvec2 half = glm::dvec2(scene.tree.size()) / 2.0;
    const glm::dvec2 off = glm::abs(glm::dvec2(camera.eye) - half) - half;
    return camera.ortho_height == 0 && std::max(off.x, off.y) <= 0 &&
           camera.eye.z < 1.5 * scene.tree.size().z;
}

void put_on_backdrop(RenderSettings& render, std::uint32_t top, std::uint32_t bottom) {
    render.background = {true, srgb(top), srgb(bottom)};
    render.ground.colour = srgb(bottom);
    render.ground.catches_shadows = true;
}

void apply_stored(const StoredLook& own, RenderSettings& render, DevelopSettings& develop) {
    Lighting& light = render.lighting;
    light.sun_direction = own.sun_direction;
    light.sun_colour = own.sun_colour;
    light.sun_strength = own.sun_strength;
    light.sun_size_degrees = own.sun_size_degrees;
    light.sky_strength = own.sky_strength;
    if (own.has_even_sky > 0) light.sky_colour = own.sky_colour;
    render.ground = {own.has_ground > 0, own.ground_colour};
    if (own.has_background > 0) render.background = {true, own.background_colour, own.background_colour};
    if (own.fog_depth > 0) render.fog = {own.fog_depth, own.fog_colour};
    render.edges = own.edges;
    develop.bloom = own.bloom;
    develop.exposure = own.exposure;
    develop.tone_map = own.is_filmic > 0 ? ToneMap::filmic : ToneMap::neutral;
}

}  // namespace

void apply_look(NamedLook look, const SceneData& scene, RenderSettings& render, DevelopSettings& develop) {
    if (look == NamedLook::file && !scene.look)
        throw wrong_call(
            "--look file: the scene has no render settings, as files of MagicaVoxel 0.99 have; try studio");
    const bool is_plain = look == NamedLook::plain;
    const bool is_inside = surrounds(scene, render.camera);
    render.shading = is_plain ? Shading::lit : Shading::path;
    render.bounces = is_plain ? RenderSettings().bounces : 6;
    render.lighting = {.environment = render.lighting.environment,
                       .environment_degrees = render.lighting.environment_degrees};
    render.ground = {.enabled = !is_plain && !is_inside};
    render.background = {};
    render.fog = {};
    render.edges = 0;
    render.clay = look == NamedLook::clay;
    render.clear_glass = !is_plain;
    develop = {.denoise = !is_plain,
               .most_steps = develop.most_steps,
               .last_pass = develop.last_pass,
               .bloom = is_plain ? 0 : 0.25F};

    Lighting& light = render.lighting;
    switch (look) {
        case NamedLook::plain:
            break;
        case NamedLook::day:
            light.sun_direction = sun_beside(render.camera, 55, 42);
            light.sun_colour = srgb(0xFFF6E8);
            light.sun_strength = 1.15F;
            light.sun_size_degrees = 2;
            render.fog.depth = is_inside ? 0.14F : 0;
            if (!is_inside) put_on_backdrop(render, 0x8FBCE8, 0xDCE6EC);
            develop.exposure = scene.blocks ? 0.8F : 0.3F;
            break;
        case NamedLook::studio:
            light.sun_direction = sun_beside(render.camera, 50, 48);
            light.sun_size_degrees = 28;
            light.sun_strength = 0.85F;
            light.sky_colour = srgb(0xF0F4FF);
            light.sky_strength = 0.5F;
            put_on_backdrop(render, 0xD5D9E0, 0xF4F2EE);
            develop.exposure = scene.blocks ? 0.7F : 0.3F;
            break;
        case NamedLook::golden_hour:
            light.sun_direction = sun_beside(render.camera, 68, 14);
            light.sun_colour = srgb(0xFFD4A0);
            light.sun_strength = 2.5F;
            light.sky_strength = 0.75F;
            render.fog = {is_inside ? 0.13F : 0, srgb(0xE6B48C)};
            if (!is_inside) put_on_backdrop(render, 0xB98A86, 0xF2C48E);
            develop.exposure = scene.blocks ? 1.1F : 0;
            develop.bloom = 0.35F;
            break;
        case NamedLook::night:
            light.sun_direction = sun_beside(render.camera, -60, 40);
            light.sun_colour = srgb(0xA6C0FF);
            light.sun_strength = 0.42F;
            light.sky_colour = srgb(0x4A5C9A);
            light.sky_strength = 0.7F;
            light.emission_strength = 1.5F;
            put_on_backdrop(render, 0x090D20, 0x27345A);
            render.fog.depth = is_inside ? 0.2F : 0;
            develop.exposure = scene.blocks ? 0.7F : 0.3F;
            develop.bloom = 0.5F;
            break;
        case NamedLook::clay:
            light.sun_direction = sun_beside(render.camera, 60, 40);
            light.sun_colour = srgb(0xFFE9D2);
            light.sun_size_degrees = 12;
            light.sun_strength = 0.9F;
            light.sky_colour = srgb(0xE4EAF8);
            light.sky_strength = 0.42F;
            render.edges = 0.12F;
            put_on_backdrop(render, 0x6F7B8A, 0x9DA6AF);
            break;
        case NamedLook::file:
            apply_stored(*scene.look, render, develop);
    }
}

}  // namespace voxstage
