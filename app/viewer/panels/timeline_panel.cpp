#include <algorithm>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kRowLabelEms = 4;
constexpr float kRowEms = 1.25F;

/// Rows from the top: the stages, the CPU, each slice's stream, and the GPU's idle gaps.
struct Rows {
    int streams = 0;

    int count() const { return streams > 0 ? streams + 3 : 2; }
    int idle() const { return streams + 2; }
    static int of(const StepRecord& record) { return record.where == Where::cpu ? 1 : 2 + record.slice; }
    std::string name(int row) const {
        if (row == 0) return "stage";
        if (row == 1) return "CPU";
        return row == idle() ? "GPU idle" : fmt::format("stream {}", row - 2);
    }
};

struct Chart {
    Canvas canvas;
    Rows rows;
    double wall_ms;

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
    for (int tick = 0; tick * step < chart.wall_ms; ++tick) {
        const double x = tick * step / chart.wall_ms;
        chart.canvas.fill(x, 0, x, 1, colour::kRule);
        const std::string words = fmt::format("{:g} ms", tick * step);
        if (axis.at(x, 0).x + text_width(words) < axis.at(1, 0).x)
            draw_text(axis.at(x, -0.3), words, colour::kDim);
    }
}

void draw_spans(const Chart& chart, const FrameProfile& profile) {
    for (const auto& [stage, span] : stage_spans(profile))
        chart.draw(0, span, colour::kRule, label(stage), colour::kText);
    std::string hovered;
    for (const StepRecord& record : profile.steps) {
        const bool numbered = record.step == Step::trace && on_gpu(record);
        const std::string words =
            numbered ? fmt::format("pass {}", record.pass) : std::string(name(record.step));
        if (chart.draw(Rows::of(record), {record.start_ms, record.start_ms + record.duration_ms},
                       colour::of(record.step), words)) {
            hovered = fmt::format("{} {}, pass {}, slice {}\n{} ms from {} ms\n{} rays in, {} out",
                                  label(record.stage), name(record.step), record.pass, record.slice,
                                  format_ms(record.duration_ms), format_ms(record.start_ms), record.rays_in,
                                  record.rays_out);
        }
    }
    for (const Span gap :
         gaps_between(busy_spans(profile, on_gpu), chart.rows.streams > 0 ? chart.wall_ms : 0)) {
        if (chart.draw(chart.rows.idle(), gap, colour::kProblem))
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
    const Chart chart{Canvas::take(width * static_cast<float>(ui.timeline_zoom), height), rows,
                      profile.wall_ms()};
    chart.canvas.fill(0, 0, 1, 1, faded(colour::kWell, 150));
    draw_axis(chart);
    draw_spans(chart, profile);

    const float wheel = ImGui::GetIO().MouseWheel;
    if (const std::optional<ImVec2> mouse = chart.canvas.hover(); mouse && wheel != 0) {
        ui.timeline_zoom = std::clamp(ui.timeline_zoom * std::pow(1.3, wheel), 1.0, 64.0);
        const float grown = width * static_cast<float>(ui.timeline_zoom) - chart.canvas.size.x;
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
    const FrameProfile profile = ui.held_frame.value_or(log.back());
    Rows rows;
    for (const StepRecord& record : profile.steps) {
        if (on_gpu(record)) rows.streams = std::max(rows.streams, record.slice + 1);
    }

    std::string summary = fmt::format("{} ms  ·  the spans cover {:.1f}% of it", format_ms(profile.wall_ms()),
                                      100 * covered_share(profile));
    if (rows.streams > 0)
        summary += fmt::format("  ·  the GPU idles for {:.0f}%",
                               100 - 100 * total_ms(busy_spans(profile, on_gpu)) / profile.wall_ms());
    ImGui::AlignTextToFramePadding();
    text(summary);
    ImGui::SameLine(ImGui::GetWindowWidth() - em(5));
    action_checkbox(actions, "Hold", ui.held_frame.has_value(), action::hold_timeline);

    const UseFont small(Font::small);
    draw_chart(ui, profile, rows);
    for (int index = 0; index < kStepKinds; ++index) {
        const auto step = static_cast<Step>(index);
        if (std::ranges::count(profile.steps, step, &StepRecord::step) == 0) continue;
        swatch(name(step), colour::of(step));
        ImGui::SameLine();
    }
    text_right(rows.streams > 0 ? "wheel zooms"
                                : "tiles interleave the steps: spans are shares of the threads' time",
               colour::kDim);
}

}  // namespace voxstage::viewer
