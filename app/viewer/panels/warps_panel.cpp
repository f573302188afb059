#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::array kTimedSteps{Step::trace, Step::download, Step::compact, Step::upload};
constexpr std::size_t kCountsPlotted = 40;

std::string active_share(const std::optional<LaneUse>& lanes) {
    return lanes ? format_share(lanes->active) : "-";
}

void draw_headline(std::string_view what, const FrameProfile& profile, bool modelled, Colour line) {
    const std::optional<LaneUse> lanes = profile.mean_lanes();
    ImGui::TableNextColumn();
    swatch(what, line);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x - em(0.4F);
    {
        const UseFont figure(Font::figure);
        text(active_share(lanes));
    }
    tooltip(
        "The share of a warp's 32 lanes that were active, averaged over the instructions that warps issued");
    const UseFont small(Font::small);
    const std::string issued = format_count(lanes.value_or(LaneUse{}).issued) + " instructions";
    draw_text({at.x + width, at.y + em(1)}, issued, colour::kDim, 1);
    if (!modelled)
        draw_text({at.x + width, at.y + em(0.1F)}, format_ms(tracing_ms(profile)) + " ms tracing",
                  colour::kText, 1);
    lane_bar(lanes, width, em(0.9F));
}

void cell(std::string_view words, Colour shade = colour::kText) {
    ImGui::TableNextColumn();
    text_right(words, shade);
}

void lane_cells(const std::optional<LaneUse>& lanes) {
    ImGui::TableNextColumn();
    lane_bar(lanes, 0, ImGui::GetTextLineHeight());
    cell(active_share(lanes));
}

/// Returns whether its passes are to be shown, which a click changes.
bool draw_stage_row(const Measurement& measurement, Stage stage, bool open_at_first) {
    const std::string title = label(stage);
    ImGui::TableNextRow();
    ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, colour::kWell);
    ImGui::TableNextColumn();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGuiStorage& state = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(title.c_str());
    const bool open = state.GetBool(id, open_at_first);
    if (ImGui::Selectable(("##" + title).c_str(), false, ImGuiSelectableFlags_SpanAllColumns))
        state.SetBool(id, !open);
    draw_text(at, title, colour::kAccent);
    ImGui::TableSetColumnIndex(2);
    lane_cells(measurement.scheduled().mean_lanes(stage));

    const std::string single = "single " + active_share(measurement.single().mean_lanes(stage));
    if (measurement.modelled()) {
        cell(single, colour::kDim);
        return open;
    }
    cell(format_ms(tracing_ms(measurement.scheduled(), stage)));
    ImGui::TableSetColumnIndex(ImGui::TableGetColumnCount() - 1);
    draw_text({ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x, at.y},
              fmt::format("{} in {} ms", single, format_ms(tracing_ms(measurement.single(), stage))),
              colour::kDim, 1);
    return open;
}

void draw_pass_row(std::size_t index, const PassSummary& pass, bool modelled) {
    ImGui::TableNextRow();
    cell(std::to_string(index), colour::kDim);
    cell(format_count(static_cast<double>(pass.rays_in)));
    cell(format_count(static_cast<double>(pass.rays_out)));
    lane_cells(pass.lanes);
    if (modelled) return cell(format_count(pass.lanes.value_or(LaneUse{}).issued));
    for (const Step step : kTimedSteps) cell(pass.ms(step) > 0 ? format_ms(pass.ms(step)) : "");
}

void draw_titles(bool modelled) {
    const auto column = [](float ems) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(ems));
    };
    for (const float ems : {0.6F, 2.6F, 2.6F}) column(ems);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    column(1.9F);
    for (int i = 0; i < (modelled ? 1 : 4); ++i) column(modelled ? 4.6F : 2.3F);

    cell("#", colour::kDim);
    tooltip("The pass");
    for (const char* title : {"rays in", "out"}) cell(title, colour::kDim);
    ImGui::TableNextColumn();
    text("lanes", colour::kDim);
    cell("");
    if (modelled) return cell("instructions", colour::kDim);
    for (std::size_t i = 0; i < kTimedSteps.size(); ++i) {
        cell(std::array{"trace", "down", "pack", "up"}[i], colour::of(kTimedSteps[i]));
        tooltip(fmt::format("Milliseconds in the {} step; where slices overlap, they count once",
                            name(kTimedSteps[i])));
    }
}

void draw_measurement(const Measurement& measurement) {
    const bool modelled = measurement.modelled();
    if (ImGui::BeginTable("headline", 2, ImGuiTableFlags_SizingStretchSame)) {
        draw_headline(label(measurement.frame.request.engine) + " schedule", measurement.scheduled(),
                      modelled, colour::kAccent);
        draw_headline("one kernel, same rays", measurement.single(), modelled, colour::kDim);
        ImGui::EndTable();
    }
    lane_legend();

    const UseFont small(Font::small);
    if (!ImGui::BeginTable(modelled ? "modelled" : "measured", modelled ? 6 : 9,
                           ImGuiTableFlags_NoClip | ImGuiTableFlags_PadOuterX))
        return;
    draw_titles(modelled);
    for (std::size_t i = 0; i < measurement.stages.size(); ++i) {
        const StageSummary& stage = measurement.stages[i];
        if (!draw_stage_row(measurement, stage.stage, i < 3)) continue;
        for (std::size_t pass = 0; pass < stage.passes.size(); ++pass)
            draw_pass_row(pass, stage.passes[pass], modelled);
    }
    ImGui::EndTable();
}

void draw_history(const Instruments& instruments) {
    if (!ImGui::BeginTable("history", 2, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    footnote("Efficiency, count by count");
    history_plot(
        {{instruments.single_efficiency, colour::kDim}, {instruments.scheduled_efficiency, colour::kAccent}},
        1, "100%", kCountsPlotted);
    ImGui::TableNextColumn();
    footnote("Time, frame by frame");
    const double top =
        round_up_nicely(instruments.frame_ms.empty() ? 1 : std::ranges::max(instruments.frame_ms));
    history_plot({{instruments.frame_ms, colour::kText}}, static_cast<float>(top),
                 fmt::format("{:g} ms", top), Instruments::kHistory);
    ImGui::EndTable();
}

}  // namespace

void draw_warps_panel(const Instruments& instruments, const FrameSource& frames, Actions actions) {
    if (instruments.measurement) draw_measurement(*instruments.measurement);
    if (!instruments.measurement) text("Counting lanes…", colour::kDim);
    draw_history(instruments);
    footnote(frames.describe_path());
    ImGui::AlignTextToFramePadding();
    text("Save timing", colour::kDim);
    ImGui::SameLine();
    action_button(actions, "CSV", action::save_timing);
    ImGui::SameLine();
    action_button(actions, "JSON", action::save_timing_json);
    ImGui::SameLine();
    action_button(actions, "Trace", action::save_trace);
    ImGui::SameLine(0, em(1.5F));
    action_button(actions, "Compare schedules", action::compare, -FLT_MIN);
}

}  // namespace voxstage::viewer
