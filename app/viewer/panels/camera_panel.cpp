#include "app/viewer/document/game_place.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

void draw_lens(Camera& camera, double side, Actions actions) {
    either(actions, "Perspective", "Orthographic", camera.ortho_height > 0, action::toggle_orthographic);
    if (camera.ortho_height > 0) {
        slider("Height", camera.ortho_height, 1, 4 * side, "%.1f cells", ImGuiSliderFlags_Logarithmic);
        return;
    }
    slider("Field of view", camera.fov_degrees, 5, 140, "%.0f°");
    slider("Aperture", camera.aperture, 0, side / 16, camera.aperture > 0 ? "%.2f cells" : "all sharp");
    if (camera.aperture == 0) return;
    slider("Focus", camera.focus_distance, 0, 3 * side,
           camera.focus_distance > 0 ? "%.1f cells" : "at the target");
    action_button(actions, "Focus on the centre", action::focus_on_centre, -FLT_MIN);
}

void draw_go_to(Camera& camera, const Document& document, UiState& ui, Actions actions) {
    const glm::dvec3 feet = game_position(document.data(), camera);
    std::string place = fmt::format("{:.1f} {:.1f} {:.1f}", feet.x, feet.y, feet.z);
    field("Go to");
    if (ui.asks_place) ImGui::SetKeyboardFocusHere();
    if (edit_text("##place", place, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
        actions.perform([&](Session&) { camera = gone_to(camera, document.data(), place); });
    if (ImGui::IsItemActive()) ui.asks_place = false;
    action_tooltip(action::go_to);
}

void draw_views(Camera& camera, const Document& document, Preferences& preferences) {
    const std::vector<SavedView> views = document.views(preferences);
    for (int i = 0; i < std::ssize(views); ++i) {
        const auto own_index = i - std::ssize(document.scene->cameras());
        const Colour shade = views[i].camera == camera ? colour::kAccent : colour::kText;
        if (list_row(i, views[i].name, shade, ImGui::GetContentRegionAvail().x - em(4.5F)))
            camera = views[i].camera;
        ImGui::SameLine();
        if (own_index < 0) {
            text_right("in scene", colour::kDim);
            continue;
        }
        ImGui::PushID(i);
        if (ImGui::SmallButton("Delete")) {
            std::vector<SavedView>& own = preferences.views[document.key()];
            own.erase(own.begin() + own_index);
        }
        ImGui::PopID();
    }
}

}  // namespace

void draw_camera_panel(Camera& camera, CameraControls& controls, const Document& document,
                       Preferences& preferences, UiState& ui, Actions actions) {
    either(actions, "Fly", "Orbit", preferences.navigation == Navigation::orbit, action::toggle_orbit);
    slider("Speed", controls.speed, 0.1, 4 * document.longest_side(), "%.1f cells/s",
           ImGuiSliderFlags_Logarithmic);
    fact("Eye", fmt::format("{:.1f}, {:.1f}, {:.1f}", camera.eye.x, camera.eye.y, camera.eye.z));
    if (document.has_blocks()) draw_go_to(camera, document, ui, actions);
    heading("Lens");
    draw_lens(camera, document.longest_side(), actions);

    heading("Views");
    draw_views(camera, document, preferences);
    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    action_button(actions, "Frame the scene", action::frame_scene, half);
    ImGui::SameLine();
    action_button(actions, "Save this view", action::save_view, half);

    heading("For voxstage render");
    action_button(actions, "Copy command", action::copy_command, half);
    ImGui::SameLine();
    action_button(actions, controls.recording ? "Stop and save" : "Record a path", action::toggle_recording,
                  half);
}

}  // namespace voxstage::viewer
