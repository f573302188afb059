#include "app/viewer/panels/panels.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

/// Two buttons, of which the one that is off runs the action.
void either(Session& session, const char* first, const char* second, bool is_second, Action::Run change) {
    const float width = (ImGui::GetContentRegionAvail().x - 1) / 2;
    if (toggle_button(first, !is_second, width) && is_second) perform(session, change);
    ImGui::SameLine(0, 1);
    if (toggle_button(second, is_second, width) && !is_second) perform(session, change);
}

void draw_lens(Session& session) {
    Camera& camera = session.render.camera;
    const double side = session.document.longest_side();
    either(session, "Perspective", "Orthographic", camera.ortho_height > 0, action::toggle_orthographic);
    if (camera.ortho_height > 0) {
        slider("Height", camera.ortho_height, 1, 4 * side, "%.1f cells", ImGuiSliderFlags_Logarithmic);
        return;
    }
    slider("Field of view", camera.fov_degrees, 5, 140, "%.0f°");
    slider("Aperture", camera.aperture, 0, side / 16, camera.aperture > 0 ? "%.2f cells" : "all sharp");
    if (camera.aperture == 0) return;
    slider("Focus", camera.focus_distance, 0, 3 * side,
           camera.focus_distance > 0 ? "%.1f cells" : "at the target");
    action_button(session, "Focus on the centre", action::focus_on_centre, -FLT_MIN);
}

void draw_views(Session& session) {
    const std::vector<SavedView> views = session.views();
    for (int i = 0; i < std::ssize(views); ++i) {
        const auto own_index = i - std::ssize(session.document.scene->cameras);
        const Colour shade = views[i].camera == session.render.camera ? colour::kAccent : colour::kText;
        if (list_row(i, views[i].name, shade, ImGui::GetContentRegionAvail().x - em(4.5F)))
            session.render.camera = views[i].camera;
        ImGui::SameLine();
        if (own_index < 0) {
            text_right("in scene", colour::kDim);
            continue;
        }
        ImGui::PushID(i);
        if (ImGui::SmallButton("Delete")) {
            std::vector<SavedView>& own = session.preferences.views[session.document.key()];
            own.erase(own.begin() + own_index);
        }
        ImGui::PopID();
    }
}

void draw_camera_panel(Session& session) {
    const Camera& camera = session.render.camera;
    either(session, "Fly", "Orbit", session.preferences.navigation == Navigation::orbit,
           action::toggle_orbit);
    slider("Speed", session.speed, 0.1, 4 * session.document.longest_side(), "%.1f cells/s",
           ImGuiSliderFlags_Logarithmic);
    fact("Eye", fmt::format("{:.1f}, {:.1f}, {:.1f}", camera.eye.x, camera.eye.y, camera.eye.z));
    heading("Lens");
    draw_lens(session);

    heading("Views");
    draw_views(session);
    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    action_button(session, "Frame the scene", action::frame_scene, half);
    ImGui::SameLine();
    action_button(session, "Save this view", action::save_view, half);

    heading("For voxstage render");
    action_button(session, "Copy command", action::copy_command, half);
    ImGui::SameLine();
    action_button(session, session.recording ? "Stop and save" : "Record a path", action::toggle_recording,
                  half);
}

}  // namespace

const Panel kCameraPanel{"Camera", "Camera and views", function_key(3), Dock::left, draw_camera_panel};

}  // namespace voxstage::viewer
