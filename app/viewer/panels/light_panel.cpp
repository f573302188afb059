#include <glm/trigonometric.hpp>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

/// At the end of the line of the last control.
void colour_beside(const char* id, glm::vec3& colour) {
    ImGui::SameLine();
    ImGui::ColorEdit3(id, &colour.x, ImGuiColorEditFlags_NoInputs);
    colour = glm::clamp(colour, 0.0F, 1.0F);
}

void optional_colour(const char* label, std::optional<glm::vec3>& colour) {
    bool is_on = colour.has_value();
    if (ImGui::Checkbox(label, &is_on)) colour = is_on ? std::optional(glm::vec3(0.8F)) : std::nullopt;
    if (colour) colour_beside(fmt::format("##{}", label).c_str(), *colour);
}

void draw_setting(RenderSettings& render) {
    ImGui::Checkbox("Ground plane", &render.ground.enabled);
    if (render.ground.enabled) colour_beside("##ground", render.ground.colour);
    if (render.ground.enabled && (render.background.enabled || render.transparent_background)) {
        ImGui::SameLine();
        ImGui::Checkbox("Shadows only", &render.ground.catches_shadows);
    }
    ImGui::Checkbox("Background", &render.background.enabled);
    if (render.background.enabled) {
        colour_beside("##top", render.background.top);
        colour_beside("##bottom", render.background.bottom);
    }
    slider("Fog", render.fog.depth, 0, 4, "%.2f");
    if (render.fog.depth > 0) optional_colour("Own colour", render.fog.colour);
    slider("Edges", render.edges, 0, 1, "%.2f");
    ImGui::Checkbox("Clay", &render.clay);
    if (render.shading != Shading::lit) return;
    ImGui::SameLine();
    ImGui::Checkbox("Clear glass", &render.clear_glass);
}

void draw_sun(Lighting& light) {
    glm::vec3& sun = light.sun_direction;
    float bearing = glm::degrees(std::atan2(sun.y, sun.x));
    float height = glm::degrees(std::atan2(sun.z, std::hypot(sun.x, sun.y)));
    const bool turned = slider("Direction", bearing, -179.9F, 179.9F, "%.0f°");
    if (slider("Height", height, -10, 89, "%.0f°") || turned) {
        const glm::vec2 angle = glm::radians(glm::vec2(bearing, height));
        sun = {std::cos(angle.x) * std::cos(angle.y), std::sin(angle.x) * std::cos(angle.y),
               std::sin(angle.y)};
    }
    slider("Softness", light.sun_size_degrees, 0, 45, "%.1f°");
    slider("Sun", light.sun_strength, 0, 4, "× %.2f");
    field("Colour");
    ImGui::ColorEdit3("##sun", &light.sun_colour.x, ImGuiColorEditFlags_NoInputs);
    light.sun_colour = glm::clamp(light.sun_colour, 0.0F, 1.0F);
    ImGui::SameLine();
    optional_colour("Even sky", light.sky_colour);
}

void draw_environment(PictureSettings& picture) {
    Lighting& light = picture.render.lighting;
    fact("Image", std::filesystem::path(picture.environment).filename().string());
    slider("Direction", light.environment_degrees, -180, 180, "%.0f°");
    if (ImGui::Button("Back to sun and sky", {-FLT_MIN, 0})) {
        light.environment.reset();
        picture.environment.clear();
    }
}

void draw_quality(PictureSettings& picture) {
    int samples = static_cast<int>(picture.samples_wanted());
    if (slider("Samples", samples, 1, 16384, "%d", ImGuiSliderFlags_Logarithmic)) picture.samples = samples;
    if (picture.render.shading == Shading::path) slider("Bounces", picture.render.bounces, 1, 16);
    ImGui::Checkbox("Denoise", &picture.develop.denoise);
    ImGui::SameLine();
    bool reuses = picture.render.temporal != Temporal::off;
    if (ImGui::Checkbox("Reuse light in flight", &reuses))
        picture.render.temporal = reuses ? Temporal::on : Temporal::off;
}

}  // namespace

void draw_light_panel(PictureSettings& picture) {
    RenderSettings& render = picture.render;
    if (!shows_light(render.shading)) footnote("Light shows in the lit and path shadings: keys 2 and 3.");
    if (render.lighting.environment != nullptr) {
        draw_environment(picture);
    } else {
        draw_sun(render.lighting);
    }
    slider("Sky", render.lighting.sky_strength, 0, 4, "× %.2f");
    tooltip("Drop an .hdr image on the window to light the scene with it");
    slider("Glow", render.lighting.emission_strength, 0, 16, "× %.2f");
    draw_setting(render);

    heading("Picture");
    slider("Exposure", picture.develop.exposure, -6, 6, "%+.2f stops");
    slider("Bloom", picture.develop.bloom, 0, 1, "%.2f");
    field("Tone map");
    choice("##tone map", picture.develop.tone_map, kToneMaps);
    draw_quality(picture);
    if (ImGui::Button("Reset light and exposure", {-FLT_MIN, 0})) {
        render.lighting = {};
        picture.develop = {};
        picture.environment.clear();
        picture.samples.reset();
    }
}

}  // namespace voxstage::viewer
