#include "app/viewer/document/game_place.hpp"
#include "app/viewer/input/keyboard.hpp"
#include "app/viewer/session.hpp"
#include "app/viewer/ui/layout.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

void begin_bar(const char* id, bool top) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.5F), em(0.33F)});
    begin_card(id, {0, top ? 0 : size.y}, {0, top ? 0.0F : 1.0F}, size.x, size.y,
               ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar(2);
}

float end_bar() {
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    return height;
}

/// Goes on in the same line if there is room.
void flow(float width, float gap) {
    ImGui::SameLine(0, gap);
    if (ImGui::GetContentRegionAvail().x < width) ImGui::NewLine();
}

float button_width(const char* label) {
    return text_width(label) + 2 * ImGui::GetStyle().FramePadding.x;
}

std::string describe_picture(const Session& session) {
    const FrameReport& last = session.instruments.last;
    if (session.instruments.sample_ms.empty()) return "";
    const std::string size = fmt::format("{} × {}", last.size.x, last.size.y);
    const int rate = session.instruments.frames_per_second();
    if (last.preview)
        return fmt::format("{} frames/s  ·  {}{}", rate, size,
                           last.request.where == Where::cpu ? ", preview" : "");
    const std::uint32_t wanted = session.picture.samples_wanted();
    const std::string time = fmt::format("{} ms per sample", format_ms(session.instruments.sample_ms.back()));
    if (last.samples >= wanted) return fmt::format("{}  ·  {}  ·  finished", time, size);
    return fmt::format("{} frames/s  ·  {}  ·  {}  ·  sample {} of {}", rate, time, size, last.samples,
                       wanted);
}

std::string describe_controls(const Preferences& preferences) {
    if (is_editing(preferences))
        return "drag edits  ·  right drag looks  ·  Ctrl+wheel sizes  ·  Ctrl+Z undoes  ·  F1 helps";
    if (preferences.navigation == Navigation::orbit)
        return "drag orbits  ·  Shift+drag pans  ·  wheel zooms  ·  click inspects  ·  F1 helps";
    return key_names("WASD") +
           " flies  ·  drag looks  ·  wheel sets the speed  ·  click inspects  ·  F1 helps";
}

std::string describe_place(const Session& session) {
    const SceneData scene = session.document.data();
    const glm::dvec3 feet = game_position(scene, session.picture.render.camera);
    const std::string block =
        session.ui.cursor ? describe_block(scene, session.picture.render, *session.ui.cursor) : "";
    return fmt::format("XYZ {:.1f} / {:.1f} / {:.1f}{}{}", feet.x, feet.y, feet.z,
                       block.empty() ? "" : "  ·  ", block);
}

}  // namespace

float draw_toolbar(Session& session) {
    begin_bar("toolbar", true);
    action_button(session.actions, "Open…", action::open);
    flow(em(6), em(0.5F));
    ImGui::SetNextItemWidth(em(6));
    choice("##shading", session.picture.render.shading, kShadings);
    tooltip("Shading  (1 to 8)");
    flow(em(6), em(0.5F));
    ImGui::SetNextItemWidth(em(7.5F));
    NamedLook look = session.picture.look;
    if (choice("##look", look, kLooks) && session.document.scene != nullptr)
        session.actions.perform([&](Session& s) { s.choose_look(look); });
    tooltip("Look  (" + key_names("/") + ")");
    flow(em(6), em(0.5F));
    action_checkbox(session.actions, "CPU only", session.frames.where() == Where::cpu, action::toggle_cpu);

    std::optional<Dock> dock;
    for (const Panel& panel : panels()) {
        flow(button_width(panel.name), std::exchange(dock, panel.dock) != panel.dock ? em(1.4F) : em(0.1F));
        if (toggle_button(panel.name, open_panel(session.preferences, panel.dock) == &panel))
            toggle_panel(session.preferences, session.ui, panel);
        tooltip(fmt::format("{}  ({})", panel.title, name(panel.key)));
    }

    const float width = button_width("Save picture") + button_width("Help") + em(0.5F);
    flow(width, em(1.4F));
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
    action_button(session.actions, "Save picture", action::save_picture);
    ImGui::SameLine(0, em(0.5F));
    action_button(session.actions, "Help", action::toggle_help);
    return end_bar();
}

float draw_status_bar(Session& session) {
    begin_bar("status", false);
    {
        const UseFont small(Font::small);
        const bool on_gpu = session.frames.where() == Where::gpu;
        const bool copying = session.frames.is_copying();
        const char* gpu_path = copying ? "GPU, copied" : "GPU, interop";
        text(on_gpu ? gpu_path : "CPU", on_gpu && !copying ? colour::kActive : colour::kWaiting);
        tooltip(session.frames.describe_path());
        if (const double busy = session.instruments.busy_share(); on_gpu && busy > 0) {
            ImGui::SameLine(0, em(0.5F));
            text(fmt::format("{:.0f}% busy", 100 * busy), colour::kDim);
            tooltip("The share of the last second that was spent inside the renderer's calls");
        }
        ImGui::SameLine(0, em(1));
        text(session.document.name());
        if (session.editing.editor.has_unsaved_edits()) {
            ImGui::SameLine(0, em(0.5F));
            text(session.edit_is_slow() ? "editing…" : "edited", colour::kWaiting);
        }
        if (session.controls.recording) {
            ImGui::SameLine(0, em(1));
            text(fmt::format("recording, frame {}", session.controls.recording->path.frame_count()),
                 colour::kProblem);
        }

        const std::string picture = describe_picture(session);
        const std::string hint = describe_controls(session.preferences);
        ImGui::SameLine(0, em(2));
        if (session.document.has_blocks()) {
            text(describe_place(session));
            ImGui::SameLine(0, em(2));
        }
        if (ImGui::GetContentRegionAvail().x > text_width(hint) + em(27)) {
            text(hint, colour::kDim);
            ImGui::SameLine();
        }
        if (ImGui::GetContentRegionAvail().x > text_width(picture)) text_right(picture, colour::kDim);
    }
    return end_bar();
}

}  // namespace voxstage::viewer
