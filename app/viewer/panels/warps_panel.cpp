#include <algorithm>
#include <cmath>

#include "app/viewer/measure/explanation.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

constexpr std::size_t kCountsPlotted = 40;
constexpr std::size_t kStagesOpenAtFirst = 3;
constexpr int kExplanationLines = 4;

using PassPlace = std::pair<Stage, std::size_t>;

/// Frames differ in how many samples they take, so the panel shows all for one sample of each pixel.
struct PerSample {
    explicit PerSample(const Measurement& measurement) : samples(std::max(measurement.frame.traced, 1U)) {}

    std::string rays(std::uint64_t count) const { return format_count(static_cast<double>(count) / samples); }
    std::string issued(const std::optional<LaneUse>& lanes) const {
        return lanes ? format_count(lanes->issued / samples) : "-";
    }
    std::string ms(double total) const { return format_ms(total / samples); }

    double samples;
};

std::string active_share(const std::optional<LaneUse>& lanes) {
    return lanes ? format_share(lanes->active) : "-";
}

void draw_headline(std::string_view what, const std::optional<LaneUse>& lanes, PerSample each, Colour line) {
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
    draw_text({at.x + width, at.y + em(0.1F)}, "of the lanes active", colour::kDim, 1);
    draw_text({at.x + width, at.y + em(1)}, each.issued(lanes) + " instructions", colour::kText, 1);
    lane_bar(lanes, width, em(0.9F));
}

/// The measured counterpart of the estimate, once the schedules have been compared.
std::string against_mega(const Instruments& instruments) {
    constexpr const char* kAdvice = "Compare the schedules to measure the whole sample against mega.";
    const Request& counted = instruments.measurement->frame.request;
    const std::optional<Comparison>& comparison = instruments.comparison;
    if (!comparison || comparison->modelled || instruments.compared_view != counted.render) return kAdvice;
    const auto own = std::ranges::find(comparison->schedules, counted.engine, &ScheduleResult::engine);
    if (own == comparison->schedules.end()) return kAdvice;
    return fmt::format("Measured on this view: {} ms a sample, against {} ms for mega.",
                       format_ms(own->cost()), format_ms(comparison->reference().cost()));
}

void draw_verdict(const Instruments& instruments) {
    const Measurement& measurement = *instruments.measurement;
    const PassSummary& whole = measurement.whole;
    if (!whole.lanes || !whole.uncompacted) return;
    const UseFont small(Font::small);
    std::string verdict = "Compaction " + describe_saving(whole);
    if (whole.won_ms) {
        verdict +=
            fmt::format(": est. {} ms {} per sample", PerSample(measurement).ms(std::abs(*whole.won_ms)),
                        *whole.won_ms < 0 ? "lost" : "won");
    }
    wrapped(verdict + ".");
    if (!measurement.modelled()) footnote(against_mega(instruments));
}

void cell(std::string_view words, Colour shade = colour::kText) {
    ImGui::TableNextColumn();
    text_right(words, shade);
}

/// The lanes with compaction above those without.
void draw_lane_pair(const PassSummary& pass) {
    ImGui::TableNextColumn();
    const float height = ImGui::GetTextLineHeight();
    if (!pass.uncompacted) return lane_bar(pass.lanes, 0, height);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    lane_bar(pass.lanes, 0, std::round(0.62F * height));
    lane_bar(pass.uncompacted, 0, height - std::round(0.62F * height));
    ImGui::PopStyleVar();
}

void draw_figures(const PassSummary& pass, const Measurement& measurement) {
    const PerSample each(measurement);
    draw_lane_pair(pass);
    cell(active_share(pass.lanes));
    cell(active_share(pass.uncompacted), colour::kDim);
    cell(each.issued(pass.lanes));
    cell(each.issued(pass.uncompacted), colour::kDim);
    if (measurement.modelled()) return;
    const double won = pass.won_ms.value_or(0) / each.samples;
    if (std::abs(won) < 0.0005) {
        cell(pass.won_ms ? "0" : "-", colour::kDim);
    } else {
        cell((won > 0 ? "+" : "-") + format_ms(std::abs(won)), won > 0 ? colour::kActive : colour::kProblem);
    }
    cell(pass.occupancy > 0 ? format_share(pass.occupancy) : "", colour::kDim);
}

/// Returns whether its passes are to be shown, which a click changes.
bool draw_stage_row(const Measurement& measurement, const StageSummary& stage, bool open_at_first) {
    const std::string title = label(stage.stage);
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
    ImGui::TableSetColumnIndex(1);
    draw_figures(sum_of({&stage, 1}), measurement);
    return open;
}

/// Returns whether the mouse is over it.
bool draw_pass_row(const Measurement& measurement, const StageSummary& stage, std::size_t index,
                   bool explained) {
    const PassSummary& pass = stage.passes[index];
    ImGui::TableNextRow();
    if (explained) ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, faded(colour::kSelected, 110));
    ImGui::TableNextColumn();
    const ImVec2 at = ImGui::GetCursorScreenPos();
    text_right(std::to_string(index), colour::kDim);
    cell(PerSample(measurement).rays(pass.rays_in));
    draw_figures(pass, measurement);
    const ImVec2 end{at.x + ImGui::GetWindowWidth(), at.y + ImGui::GetTextLineHeight()};
    return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(at, end, false);
}

/// A title that ends where the next column does, and may be wider than it.
void draw_title(std::string_view words, std::string_view meaning = {}) {
    ImGui::TableNextColumn();
    const Canvas place = Canvas::take(0, ImGui::GetTextLineHeight());
    draw_text(place.at(1, 0), words, colour::kDim, 1);
    if (!meaning.empty()) tooltip(meaning);
}

void draw_titles(bool modelled) {
    const auto column = [](float ems) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(ems));
    };
    for (const float ems : {0.6F, 2.8F}) column(ems);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
    for (const float ems : {1.9F, 2.5F, 2.8F, 2.8F}) column(ems);
    if (!modelled) {
        for (const float ems : {2.8F, 2.1F}) column(ems);
    }

    for (const char* title : {"", "", "", "", "lanes active", "", "instructions"}) draw_title(title);
    if (!modelled) {
        for (const char* title : {"est. ms", "occu-"}) draw_title(title);
    }
    draw_title("#", "The pass");
    draw_title("rays", "The rays that enter the pass");
    draw_title("");
    for (int pair = 0; pair < 2; ++pair) {
        draw_title("with", "As they ran, with compaction and refilling: the upper bar");
        draw_title("without",
                   "The same steps of the same rays, had each stayed in its first lane: the lower bar");
    }
    if (modelled) return;
    draw_title(
        "won",
        "An estimate, not a measurement: the instructions saved, at this frame's mean time for one, less "
        "the GPU's time in the kernels of the compaction before the pass");
    draw_title("pancy", "The share of a multiprocessor's warps that the pass's kernel can have resident");
}

/// The pass that the mouse was last over, or else the first that follows a compaction.
PassPlace pass_to_explain(const std::vector<StageSummary>& stages, const std::optional<PassPlace>& chosen) {
    for (const StageSummary& stage : stages) {
        if (chosen && stage.stage == chosen->first && chosen->second < stage.passes.size()) return *chosen;
    }
    if (stages.front().passes.size() > 1) return {stages.front().stage, 1};
    return {stages[std::min<std::size_t>(1, stages.size() - 1)].stage, 0};
}

void draw_explanation(const Measurement& measurement, PassPlace place) {
    const StageSummary& stage = *std::ranges::find(measurement.stages, place.first, &StageSummary::stage);
    const PassSummary& pass = stage.passes[place.second];
    const PerSample each(measurement);
    ImGui::Separator();
    text(fmt::format("{}, pass {}", label(stage.stage), place.second), colour::kAccent);
    ImGui::SameLine();
    text(pass.rays_out > 0 ? each.rays(pass.rays_out) + " rays go on" : "all rays end here", colour::kDim);
    ImGui::SameLine();
    text_right("point at any pass below", colour::kDim);
    // Its height stays the same from pass to pass, so that nothing jumps under the mouse.
    const float bottom = ImGui::GetCursorPosY() + kExplanationLines * ImGui::GetTextLineHeight();
    wrapped(explain_pass(stage, place.second, measurement.stages.front().passes.front().rays_in));
    ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), bottom));
    if (!measurement.modelled()) {
        std::string times = "ms:";
        for (const Step step : {Step::trace, Step::download, Step::compact, Step::upload, Step::scatter}) {
            if (pass.ms(step) > 0) times += fmt::format("  {} {}", name(step), each.ms(pass.ms(step)));
        }
        text(times, colour::kDim);
        tooltip("Steps that overlap on the GPU share that time equally");
    }
    ImGui::Separator();
}

void draw_passes(const Measurement& measurement, UiState& ui) {
    const bool modelled = measurement.modelled();
    const UseFont small(Font::small);
    const PassPlace explained = pass_to_explain(measurement.stages, ui.explained_pass);
    draw_explanation(measurement, explained);  // Above the table, which may be longer than the panel.
    if (!ImGui::BeginTable(modelled ? "modelled" : "measured", modelled ? 7 : 9,
                           ImGuiTableFlags_NoClip | ImGuiTableFlags_PadOuterX))
        return;
    draw_titles(modelled);
    for (std::size_t i = 0; i < measurement.stages.size(); ++i) {
        const StageSummary& stage = measurement.stages[i];
        if (!draw_stage_row(measurement, stage, i < kStagesOpenAtFirst)) continue;
        for (std::size_t pass = 0; pass < stage.passes.size(); ++pass) {
            const PassPlace place{stage.stage, pass};
            if (draw_pass_row(measurement, stage, pass, place == explained)) ui.explained_pass = place;
        }
    }
    ImGui::EndTable();
}

void draw_measurement(const Instruments& instruments, UiState& ui) {
    const Measurement& measurement = *instruments.measurement;
    const PassSummary& whole = measurement.whole;
    if (ImGui::BeginTable("headline", whole.uncompacted ? 2 : 1, ImGuiTableFlags_SizingStretchSame)) {
        const PerSample each(measurement);
        const Engine& engine = measurement.frame.request.engine;
        draw_headline(fmt::format("{}, {} at once", label(contender_for(engine.schedule, engine)),
                                  format_samples(measurement.frame.traced)),
                      whole.lanes, each, colour::kAccent);
        if (whole.uncompacted)
            draw_headline("same rays, without compaction", whole.uncompacted, each, colour::kDim);
        ImGui::EndTable();
    }
    lane_legend();
    draw_verdict(instruments);
    if (!measurement.stages.empty()) draw_passes(measurement, ui);
}

void draw_history(const Instruments& instruments) {
    if (!ImGui::BeginTable("history", 2, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    footnote("Efficiency, count by count");
    history_plot({{instruments.uncompacted_efficiency, colour::kDim},
                  {instruments.scheduled_efficiency, colour::kAccent}},
                 1, "100%", kCountsPlotted);
    ImGui::TableNextColumn();
    footnote("Time per sample, frame by frame");
    const double top =
        round_up_nicely(instruments.sample_ms.empty() ? 1 : std::ranges::max(instruments.sample_ms));
    history_plot({{instruments.sample_ms, colour::kText}}, static_cast<float>(top),
                 fmt::format("{:g} ms", top), Instruments::kHistory);
    ImGui::EndTable();
}

}  // namespace

void draw_warps_panel(const Instruments& instruments, UiState& ui, Actions actions) {
    if (instruments.measurement) draw_measurement(instruments, ui);
    if (!instruments.measurement) text("Counting lanes…", colour::kDim);
    draw_history(instruments);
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
