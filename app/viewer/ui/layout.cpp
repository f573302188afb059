#include "app/viewer/ui/layout.hpp"

#include <algorithm>

#include "app/viewer/session.hpp"
#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kLeastBottomEms = 44;

void tag_measurement(const Session& session, const Measurement& measurement) {
    const bool modelled = measurement.modelled();
    ImGui::SameLine();
    tag(modelled ? "modelled" : "measured", modelled ? colour::kWaiting : colour::kActive);
    tooltip(modelled ? "The CPU has no warps. These are 32-lane warps modelled over the real traversal."
                     : "Counted on the GPU in a replay of the same rays. Times are from the uncounted run.");
    if (modelled && !session.is_current(measurement.frame.request)) {
        ImGui::SameLine();
        tag("an earlier view", colour::kDim);
    }
}

/// Returns its height.
float draw_panel(Session& session, const Panel& panel, ImVec2 at, ImVec2 pivot, float width,
                 float most_height) {
    begin_card(panel.name, at, pivot, width, most_height);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x;
    {
        const UseFont strong(Font::strong);
        text(panel.title);
    }
    if (panel.counts_lanes && session.instruments.measurement)
        tag_measurement(session, *session.instruments.measurement);
    ImGui::SameLine();
    ImGui::SetCursorScreenPos({right - em(1), corner.y});
    if (ImGui::InvisibleButton("close", {em(1), em(1)})) toggle_panel(session.preferences, session.ui, panel);
    draw_text({right, corner.y}, "×", ImGui::IsItemHovered() ? colour::kText : colour::kDim, 1);
    tooltip(fmt::format("Close  ({})", name(panel.key)));
    panel.draw(session);
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    return height;
}

FreeArea draw_panels(Session& session, FreeArea area) {
    const float gap = em(0.5F);
    const Panel* left = open_panel(session.preferences, Dock::left);
    const Panel* right = open_panel(session.preferences, Dock::right);
    const float left_edge = area.min.x + (left != nullptr ? em(left->ems) + gap : 0);
    const float right_edge = area.max.x - (right != nullptr ? em(right->ems) + gap : 0);

    // The bottom panel lies between the side panels. Where that is too narrow, it spreads under them.
    float floor = area.max.y;
    float left_floor = floor;
    float right_floor = floor;
    if (const Panel* bottom = open_panel(session.preferences, Dock::bottom)) {
        const float from = right_edge - left_edge >= em(kLeastBottomEms) ? left_edge : area.min.x;
        const float to = right_edge - from >= em(kLeastBottomEms) ? right_edge : area.max.x;
        floor -=
            gap + draw_panel(session, *bottom, {from, floor}, {0, 1}, to - from, (floor - area.min.y) * 0.6F);
        if (from < left_edge) left_floor = floor;
        if (to > right_edge) right_floor = floor;
    }
    const float top = area.min.y;
    if (left != nullptr) draw_panel(session, *left, area.min, {0, 0}, em(left->ems), left_floor - top);
    if (right != nullptr)
        draw_panel(session, *right, {area.max.x, top}, {1, 0}, em(right->ems), right_floor - top);
    return {{left_edge, top}, {std::max(right_edge, left_edge), floor}};
}

}  // namespace

void begin_card(const char* id, ImVec2 at, ImVec2 pivot, float width, float most_height,
                ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSizeConstraints({std::max(width, 0.0F), 0},
                                        {width > 0 ? width : FLT_MAX, std::max(most_height, 1.0F)});
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoNav);
}

void begin_dialog(const char* id, float width) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    begin_card(id, {size.x / 2, size.y / 2}, {0.5F, 0.5F}, std::min(width, size.x), size.y);
    ImGui::PopStyleVar();
}

void draw_interface(Session& session) {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float gap = em(0.5F);
    FreeArea area{{gap, gap}, {size.x - gap, size.y - gap}};
    if (session.ui.show_interface) {
        area.min.y += draw_toolbar(session);
        area.max.y -= draw_status_bar(session);
        area = draw_panels(session, area);
    }
    draw_overlays(session, area);
    if (session.ui.show_help) draw_help(session.ui);
    if (const std::string* question = session.ui.guard.question())
        draw_unsaved_question(std::string(*question), session.actions);
    if (session.ui.dialog)
        draw_file_dialog(session.ui, session.document, session.preferences, session.actions);
}

}  // namespace voxstage::viewer
