#include <glm/trigonometric.hpp>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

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
    ImGui::Checkbox("Ground plane", &render.ground.enabled);
    if (render.ground.enabled) {
        ImGui::SameLine();
        ImGui::ColorEdit3("##ground", &render.ground.colour.x, ImGuiColorEditFlags_NoInputs);
    }

    heading("Picture");
    slider("Exposure", picture.develop.exposure, -6, 6, "%+.2f stops");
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
