#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

void draw_row(const ScheduleResult& result, double mega_cost, double least_cost, double full_cost) {
    const bool best = result.cost() == least_cost;
    ImGui::TableNextColumn();
    text(label(result), best ? colour::kAccent : colour::kText);
    tooltip(result.summary);

    ImGui::TableNextColumn();
    const Canvas bar = Canvas::take(0, ImGui::GetTextLineHeight());
    bar.fill(0, 0.1, result.cost() / full_cost, 0.9, best ? colour::kAccent : colour::kSelected);
    if (const std::optional<Spread>& ms = result.ms) {
        bar.fill(ms->low / full_cost, 0.42, std::min(ms->high / full_cost, 1.0), 0.58, colour::kText);
        std::string stages =
            fmt::format("Half of the samples took {} to {} ms", format_ms(ms->low), format_ms(ms->high));
        for (const StageResult& stage : result.stages) {
            if (stage.ms)
                stages += fmt::format("\n{}: {} ms", label(stage.stage), format_ms(stage.ms->median));
        }
        tooltip(stages);
    }
    ImGui::TableNextColumn();
    text_right(result.ms ? format_ms(result.cost()) + " ms" : format_count(result.cost()));
    ImGui::TableNextColumn();
    text(result.cost() > 0 ? fmt::format("    {:.2f}×", mega_cost / result.cost()) : "");
    ImGui::TableNextColumn();
    lane_bar(result.lanes, 0, ImGui::GetTextLineHeight());
    ImGui::TableNextColumn();
    text_right(result.lanes ? format_share(result.lanes->active) : "-");
}

void draw_table(const Comparison& comparison) {
    const std::vector<ScheduleResult>& results = comparison.schedules;
    const auto [least, most] = std::ranges::minmax_element(results, {}, &ScheduleResult::cost);
    if (!ImGui::BeginTable("schedules", 6)) return;
    for (const float ems : {6.0F, 0.0F, 4.2F, 5.0F, 0.0F, 2.4F}) {
        ImGui::TableSetupColumn(
            "", ems > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch, em(ems));
    }
    for (const char* title :
         {"schedule", comparison.modelled ? "warp instructions" : "median time per sample", "",
          "gain on mega", "lanes", ""}) {
        const UseFont small(Font::small);
        ImGui::TableNextColumn();
        text(title, colour::kDim);
    }
    for (const ScheduleResult& result : results)
        draw_row(result, comparison.reference().cost(), least->cost(), std::max(most->cost() * 1.05, 1e-9));
    ImGui::EndTable();
    lane_legend();
}

}  // namespace

void draw_compare_panel(const Instruments& instruments, Actions actions) {
    const std::optional<Comparison>& comparison = instruments.comparison;
    if (comparison) draw_table(*comparison);
    ImGui::BeginDisabled(instruments.comparing);
    action_button(actions, instruments.comparing ? "Comparing…" : "Compare on this view", action::compare);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (!comparison) return text("Runs the same rays through every schedule.", colour::kDim);
    if (comparison->modelled)
        return text("Modelled: instructions only, without the time that compaction takes.", colour::kWaiting);
    if (!comparison->identical())
        return text("The schedules gave different hits or pixels.", colour::kProblem);
    text(fmt::format("All gave the same {} hits and the same picture.",
                     format_count(static_cast<double>(comparison->checked_hits))),
         colour::kActive);
}

}  // namespace voxstage::viewer
