#include <algorithm>

#include "app/viewer/session.hpp"
#include "app/viewer/ui/charts.hpp"
#include "app/viewer/ui/layout.hpp"
#include "svo/render/film/heat_scale.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kLegendEms = 19;

Colour heat(double share) {
    const glm::vec3 colour = heat_colour(static_cast<float>(share));
    return ImGui::ColorConvertFloat4ToU32({colour.x, colour.y, colour.z, 1});
}

void draw_scale(const HeatScale& scale, bool whole_numbers) {
    constexpr int kShades = 64;
    const int shades = whole_numbers ? static_cast<int>(scale.hot) + 1 : kShades;
    const Canvas bar = Canvas::take(0, em(0.8F));
    for (int i = 0; i < shades; ++i)
        bar.fill(1.0 * i / shades, 0, (i + 1.0) / shades, 1, heat(i / (shades - 1.0)));

    const UseFont small(Font::small);
    const Canvas labels = Canvas::take(0, em(0.8F));
    const int ticks = whole_numbers ? shades : 5;
    for (int i = 0; i < ticks; ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(ticks - 1);
        const bool open_end = i == ticks - 1 && scale.hot > scale.cold;
        draw_text(labels.at(whole_numbers ? (i + 0.5) / ticks : share, -0.2),
                  fmt::format("{:.0f}{}", std::lerp(scale.cold, scale.hot, share), open_end ? "+" : ""),
                  colour::kDim, whole_numbers ? 0.5F : share);
    }
}

void draw_legend(Session& session, FreeArea area) {
    const Shading shading = session.picture.render.shading;
    begin_card("legend", {area.min.x, area.max.y}, {0, 1}, em(kLegendEms), area.max.y);
    const HeatScale scale = heat_scale(shading, session.picture.develop);
    text(fmt::format("{} rays: {}", session.picture.render.heat_of_bounce ? "Bounce" : "Camera", scale.unit));
    if (session.frames.where() == Where::cpu && shading != Shading::steps) {
        ImGui::SameLine();
        tag("modelled", colour::kWaiting);
    }
    draw_scale(scale, shading == Shading::pass);
    if (shading == Shading::steps)
        slider("Hottest", session.picture.develop.most_steps, 8, 1024, "%d steps",
               ImGuiSliderFlags_Logarithmic);
    if (shading == Shading::pass)
        slider("Hottest", session.picture.develop.last_pass, 1, kMaxPasses - 1, "pass %d");
    ImGui::Checkbox("One diffuse bounce", &session.picture.render.heat_of_bounce);
    ImGui::End();
}

/// Rings the inspected pixel for as long as the view is the one it was picked in.
void mark_inspection(const Session& session) {
    const Inspection& inspection = *session.instruments.inspection;
    if (inspection.settings.camera != session.picture.render.camera ||
        inspection.settings.size != session.picture.render.size)
        return;
    const float unit = ImGui::GetIO().DisplaySize.x / static_cast<float>(session.picture.render.size.x);
    const glm::vec2 centre = (glm::vec2(inspection.pixel) + 0.5F) * unit;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircle({centre.x, centre.y}, em(0.7F), rgb(0, 160), 0, em(0.27F));
    list.AddCircle({centre.x, centre.y}, em(0.7F), rgb(0xFFFFFF), 0, em(0.13F));
}

void draw_progress(Session& session, std::string_view doing, const Task::Status& status) {
    begin_dialog("progress", em(22));
    wrapped(fmt::format("{} {}", doing, scene_name(status.subject)));
    footnote(status.step);
    ImGui::ProgressBar(static_cast<float>(status.fraction), {-em(5), 0});
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {-FLT_MIN, 0})) {
        session.ui.show_help = false;
        session.actions.perform(action::cancel);
    }
    ImGui::End();
}

/// For an animation, or a file that has one.
void draw_player(Session& session, FreeArea area) {
    const int count = session.document.scene->frame_count();
    Playback& playback = session.editing.playback;
    const float width = count > 1 ? std::min(em(30), area.max.x - area.min.x) : 0;
    begin_card("player", {(area.min.x + area.max.x) / 2, area.max.y}, {0.5F, 1}, width, area.max.y);
    const char* play = count > 1 ? "Play###play" : "Play the animation###play";
    action_button(session.actions, playback.is_playing() ? "Pause###play" : play, action::toggle_playing,
                  count > 1 ? em(4) : 0);
    if (count > 1) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-em(8));
        int frame = session.editing.editor.frame_to_come();
        if (ImGui::SliderInt("##frame", &frame, 0, count - 1, "frame %d", ImGuiSliderFlags_AlwaysClamp))
            session.show_frame(frame);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        int rate = static_cast<int>(playback.frames_per_second);
        if (ImGui::SliderInt("##rate", &rate, 1, 60, "%d frames/s", ImGuiSliderFlags_AlwaysClamp))
            playback.frames_per_second = rate;
    }
    ImGui::End();
}

/// They lie over all else, and let the mouse through.
void draw_messages(const Messages& messages, FreeArea area) {
    const float width = ImGui::GetIO().DisplaySize.x;
    const float wrap = std::clamp(std::min(area.max.x - area.min.x, width) - em(3), em(14), em(36));
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    float top = area.min.y;
    for (const Messages::Message& message : messages.shown()) {
        const char* words = message.text.c_str();
        const ImVec2 size = ImGui::CalcTextSize(words, nullptr, false, wrap);
        const float centred = (area.min.x + area.max.x - size.x) / 2;
        const float left = std::round(std::max(std::min(centred, width - size.x - em(1)), em(1)));
        const float bottom = top + size.y + 2 * em(0.4F);
        list.AddRectFilled({left - em(0.7F), top}, {left + size.x + em(0.7F), bottom}, colour::kWell,
                           em(0.4F));
        list.AddText(font(Font::body), ImGui::GetFontSize(), {left, top + em(0.4F)},
                     message.kind == Messages::Kind::problem ? colour::kProblem : colour::kText, words,
                     nullptr, wrap);
        top = bottom + em(0.25F);
    }
}

}  // namespace

void draw_overlays(Session& session, FreeArea area) {
    const Document& document = session.document;
    FreeArea floor = area;
    if (session.ui.show_interface && is_heat_map(session.picture.render.shading)) {
        draw_legend(session, area);
        floor.min.x = std::min(area.min.x + em(kLegendEms + 0.5F), area.max.x);
    }
    if (session.ui.show_interface && document.is_animated()) draw_player(session, floor);
    if (session.can_edit() && is_editing(session.preferences) && session.ui.cursor)
        draw_brush_outline(session.editing, document, session.picture.render, *session.ui.cursor);
    if (session.ui.show_interface && session.instruments.inspection &&
        open_panel(session.preferences, Dock::bottom) == &panel_named("Pixel")) {
        mark_inspection(session);
    }
    if (const auto status = session.loader.status()) {
        draw_progress(session, "Loading", *status);
    } else if (const auto saving = session.saving_status()) {
        draw_progress(session, "Saving", *saving);
    } else if (session.document.scene == nullptr) {
        begin_dialog("empty", 0);
        text("Drop a scene on this window, or press Ctrl+O.");
        ImGui::End();
    }
    draw_messages(session.messages, area);
}

}  // namespace voxstage::viewer
