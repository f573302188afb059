#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"
#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kRowLabelEms = 4;
constexpr float kRowEms = 1.25F;
constexpr double kStepsInView = 160;  // Before any zoom. More could not be told apart.
constexpr double kMostZoom = 1024;
constexpr Colour kLaterPass = rgb(0x1B7560);

/// Rows from the top. On the GPU: the CPU, each stream and the idle gaps. On the CPU: the stages and the CPU.
struct Rows {
    int streams = 0;

    int count() const { return streams + 2; }
    int cpu() const { return streams > 0 ? 0 : 1; }
    int idle() const { return streams + 1; }
    int of(const StepRecord& record) const { return record.where == Where::cpu ? cpu() : 1 + record.slice; }
    std::string name(int row) const {
        if (row == cpu()) return "CPU";
        if (streams == 0) return "stage";
        return row == idle() ? "GPU idle" : fmt::format("stream {}", row - 1);
    }
};

struct Chart {
    Canvas canvas;
    Rows rows;
    double wall_ms;
    Span in_view;

    bool shows(Span span) const { return span.end_ms >= in_view.start_ms && span.start_ms <= in_view.end_ms; }

    /// Returns whether the mouse is on it.
    bool draw(int row, Span span, Colour shade, std::string_view words = {},
              Colour ink = rgb(0x10131A)) const {
        const ImVec2 from = canvas.at(span.start_ms / wall_ms, (row + 0.06) / rows.count());
        ImVec2 to = canvas.at(span.end_ms / wall_ms, (row + 0.94) / rows.count());
        to.x = std::max(to.x - 1, from.x + 1);  // The gap tells neighbours apart.
        ImGui::GetWindowDrawList()->AddRectFilled(from, to, shade);
        if (!words.empty() && text_width(words) + 2 < to.x - from.x) {
            draw_text({(from.x + to.x) / 2, (from.y + to.y - ImGui::GetTextLineHeight()) / 2}, words, ink,
                      0.5F);
        }
        return canvas.hover() && ImGui::IsMouseHoveringRect({from.x - 1, from.y}, {to.x + 1, to.y});
    }
};

bool on_gpu(const StepRecord& record) {
    return record.where == Where::gpu;
}

void draw_axis(const Chart& chart) {
    const Canvas axis = Canvas::take(chart.canvas.size.x, em(0.8F));
    const double step = round_up_nicely(chart.wall_ms * em(4.5F) / axis.size.x);
    const double end_ms = std::min(chart.in_view.end_ms, chart.wall_ms);
    for (auto tick = static_cast<int>(chart.in_view.start_ms / step); tick * step < end_ms; ++tick) {
        const double x = tick * step / chart.wall_ms;
        chart.canvas.fill(x, 0, x, 1, colour::kRule);
        const std::string words = fmt::format("{:g} ms", tick * step);
        if (axis.at(x, 0).x + text_width(words) < axis.at(1, 0).x)
            draw_text(axis.at(x, -0.3), words, colour::kDim);
    }
}

/// A stream's waves follow one another, and each has every stage. So its passes carry their stage's name.
bool draw_step(const Chart& chart, const StepRecord& record, Span span) {
    const int row = chart.rows.of(record);
    if (record.step != Step::trace || !on_gpu(record))
        return chart.draw(row, span, colour::of(record.step), name(record.step));
    if (record.pass == 0) return chart.draw(row, span, colour::of(record.step), label(record.stage));
    return chart.draw(row, span, kLaterPass, std::to_string(record.pass), colour::kText);
}

void draw_spans(const Chart& chart, const FrameProfile& profile) {
    if (chart.rows.streams == 0) {
        for (const auto& [stage, span] : stage_spans(profile))
            chart.draw(0, span, colour::kRule, label(stage), colour::kText);
    }
    std::string hovered;
    for (const StepRecord& record : profile.steps) {
        const Span span{record.start_ms, record.start_ms + record.duration_ms};
        if (!chart.shows(span) || !draw_step(chart, record, span)) continue;
        hovered = fmt::format("{} {}, pass {}, stream {}\n{} ms from {} ms\n{} rays in, {} out",
                              label(record.stage), name(record.step), record.pass, record.slice,
                              format_ms(record.duration_ms), format_ms(record.start_ms), record.rays_in,
                              record.rays_out);
        if (record.occupancy > 0) hovered += "\noccupancy " + format_share(record.occupancy);
    }
    for (const Span gap : gaps_between(gpu_spans(profile), 0)) {
        if (chart.shows(gap) && chart.draw(chart.rows.idle(), gap, colour::kProblem))
            hovered = fmt::format("The GPU idled for {} ms", format_ms(gap.end_ms - gap.start_ms));
    }
    if (!hovered.empty()) show_tooltip(hovered);
}

void draw_chart(UiState& ui, const FrameProfile& profile, Rows rows) {
    const float height = em(kRowEms) * static_cast<float>(rows.count());
    const Canvas labels = Canvas::take(em(kRowLabelEms), height);
    for (int row = 0; row < rows.count(); ++row)
        draw_text(labels.at(0, (row + 0.15) / rows.count()), rows.name(row), colour::kDim);
    ImGui::SameLine();

    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::BeginChild("chart", {width, height + em(2)}, false,
                      ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const double wall_ms = profile.wall_ms();
    const double usual_ms = wall_ms * kStepsInView / static_cast<double>(profile.steps.size());
    const auto within_limits = [&](double ms) { return std::clamp(ms, wall_ms / kMostZoom, wall_ms); };
    const auto width_for = [&](double ms) { return width * static_cast<float>(wall_ms / ms); };
    const double shown_ms = within_limits(ui.timeline_ms.value_or(usual_ms));
    const double from_ms = shown_ms * ImGui::GetScrollX() / std::max(width, 1.0F);
    const Chart chart{
        Canvas::take(width_for(shown_ms), height), rows, wall_ms, {from_ms, from_ms + shown_ms}};
    chart.canvas.fill(0, 0, 1, 1, faded(colour::kWell, 150));
    draw_axis(chart);
    draw_spans(chart, profile);

    const float wheel = ImGui::GetIO().MouseWheel;
    if (const std::optional<ImVec2> mouse = chart.canvas.hover(); mouse && wheel != 0) {
        const double zoomed_ms = within_limits(shown_ms / std::pow(1.3, wheel));
        ui.timeline_ms = zoomed_ms < wall_ms ? zoomed_ms : kNever;  // Zoomed right out, it fits any frame.
        const float grown = width_for(zoomed_ms) - chart.canvas.size.x;
        ImGui::SetScrollX(ImGui::GetScrollX() + mouse->x * grown);
        // The scroll is held to the width of this frame's contents, so they must have the new one already.
        ImGui::SameLine(0, 0);
        ImGui::Dummy({std::max(grown, 0.0F), 0});
    }
    ImGui::EndChild();
}

}  // namespace

void draw_timeline_panel(const Instruments& instruments, UiState& ui, Actions actions) {
    const std::deque<FrameProfile>& log = instruments.log;
    if (log.empty() || log.back().wall_ms() == 0) return text("No frame has been timed yet.", colour::kDim);
    const FrameProfile& profile = ui.held_frame ? *ui.held_frame : log.back();
    Rows rows;
    for (const StepRecord& record : profile.steps) {
        if (on_gpu(record)) rows.streams = std::max(rows.streams, record.slice + 1);
    }

    const std::string cover =
        rows.streams > 0 ? fmt::format("the GPU idles for {:.0f}%", 100 - 100 * gpu_share(profile))
                         : fmt::format("the spans cover {:.1f}% of it", 100 * covered_share(profile));
    ImGui::AlignTextToFramePadding();
    text(fmt::format("{} ms for {} of each pixel  ·  {}", format_ms(profile.wall_ms()),
                     format_samples(profile.samples), cover));

    ImGui::SameLine(ImGui::GetWindowWidth() - em(5));
    bool held = ui.held_frame.has_value();
    const bool toggled = ImGui::Checkbox("Hold", &held);
    action_tooltip(action::hold_timeline);

    const UseFont small(Font::small);
    draw_chart(ui, profile, rows);
    for (int index = 0; index < kStepKinds; ++index) {
        const auto step = static_cast<Step>(index);
        if (std::ranges::count(profile.steps, step, &StepRecord::step) == 0) continue;
        swatch(name(step), colour::of(step));
        ImGui::SameLine();
    }
    text_right(rows.streams > 0 ? "darker: later passes  ·  wheel zooms"
                                : "tiles interleave the steps: spans are shares of the threads' time",
               colour::kDim);
    if (toggled) actions.perform(action::hold_timeline);  // Only now, as it may destroy `profile`.
}

}  // namespace voxstage::viewer
