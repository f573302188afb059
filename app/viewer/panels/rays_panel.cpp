#include <algorithm>
#include <numeric>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/ui/charts.hpp"

namespace voxstage::viewer {
namespace {

constexpr float kPlotEms = 7;

void draw_survivors(const StageSummary& stage) {
    footnote("Rays that enter each pass");
    const Canvas plot = Canvas::take(0, em(kPlotEms));
    const Canvas axis = Canvas::take(0, em(0.7F));
    plot.fill(0, 0, 1, 1, colour::kWell);
    const auto all = static_cast<double>(std::max<std::uint64_t>(stage.passes.front().rays_in, 1));
    const auto columns = static_cast<double>(std::max<std::size_t>(stage.passes.size(), 2));
    for (std::size_t i = 0; i < stage.passes.size(); ++i) {
        const double share = static_cast<double>(stage.passes[i].rays_in) / all;
        const double middle = (static_cast<double>(i) + 0.5) / columns;
        const double top = 1 - 0.82 * share;
        plot.fill(middle - 0.36 / columns, top, middle + 0.36 / columns, 1, colour::kActive);
        draw_text(plot.at(middle, top - 0.15), fmt::format("{:.{}f}%", 100 * share, share < 0.1 ? 1 : 0),
                  colour::kText, 0.5F);
        draw_text(axis.at(middle, -0.3), std::to_string(i), colour::kDim, 0.5F);
    }
}

/// The first bin by which that share of the rays has ended.
int bin_at(const StepHistogram& histogram, double share) {
    const double all = std::accumulate(histogram.rays.begin(), histogram.rays.end(), 0.0);
    int bin = 0;
    for (double sum = histogram.rays[0]; sum < share * all && bin + 1 < StepHistogram::kBins;)
        sum += histogram.rays[++bin];
    return bin;
}

void draw_histogram(const StepHistogram& histogram) {
    constexpr int kWidth = StepHistogram::kBinWidth;
    const auto steps_at = [&](double share) {
        const int bin = bin_at(histogram, share);
        return bin + 1 == StepHistogram::kBins ? fmt::format("up to {} or more", bin * kWidth)
                                               : fmt::format("under {}", (bin + 1) * kWidth);
    };
    footnote(fmt::format("Steps per ray: half take {}, 99% {}", steps_at(0.5), steps_at(0.99)));
    const Canvas plot = Canvas::take(0, em(kPlotEms));
    const Canvas axis = Canvas::take(0, em(0.7F));
    plot.fill(0, 0, 1, 1, colour::kWell);

    // The long tail is what idles the other lanes, and on a linear scale it would not show.
    const int bins = std::min((bin_at(histogram, 1) / 8 + 1) * 8, +StepHistogram::kBins);
    const double top = std::log10(std::ranges::max(histogram.rays) + 1.0) * 1.05 + 0.01;
    for (int decade = 1; decade < top; ++decade)
        plot.fill(0, 1 - decade / top, 1, 1 - decade / top, colour::kRule);
    for (int bin = 0; bin < bins; ++bin) {
        const double height = std::log10(histogram.rays[bin] + 1.0) / top;
        if (height > 0) plot.fill((bin + 0.1) / bins, 1 - height, (bin + 0.9) / bins, 1, colour::kAccent);
        if (bin % (bins / 8) == 0)
            draw_text(axis.at(1.0 * bin / bins, -0.3), std::to_string(bin * kWidth), colour::kDim);
    }
    draw_text(plot.at(0.99, 0.02), "log scale", colour::kDim, 1);
    if (const std::optional<ImVec2> mouse = plot.hover()) {
        const auto bin = static_cast<int>(mouse->x * static_cast<float>(bins));
        const std::string last =
            bin + 1 == StepHistogram::kBins ? "or more" : fmt::format("to {}", (bin + 1) * kWidth - 1);
        show_tooltip(fmt::format("{} rays took {} {} steps", histogram.rays[bin], bin * kWidth, last));
    }
}

}  // namespace

void draw_rays_panel(const Instruments& instruments, UiState& ui) {
    const std::optional<Measurement>& measurement = instruments.measurement;
    if (!measurement || measurement->stages.empty()) return text("Counting lanes…", colour::kDim);
    const std::vector<StageSummary>& stages = measurement->stages;
    auto chosen = std::ranges::find(stages, ui.plotted_stage, &StageSummary::stage);
    if (chosen == stages.end()) chosen = stages.begin();

    if (!ImGui::BeginTable("plots", 3)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(6.5F));
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 1);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch, 2);
    ImGui::TableNextColumn();
    ImGui::BeginChild("stages", {0, em(kPlotEms + 2)});
    for (const StageSummary& stage : stages) {
        if (toggle_button(label(stage.stage).c_str(), &stage == &*chosen, -FLT_MIN))
            ui.plotted_stage = stage.stage;
    }
    ImGui::EndChild();
    {
        const UseFont small(Font::small);
        ImGui::TableNextColumn();
        draw_survivors(*chosen);
        ImGui::TableNextColumn();
        for (const StepHistogram& histogram : measurement->scheduled().histograms) {
            if (histogram.stage == chosen->stage) draw_histogram(histogram);
        }
    }
    ImGui::EndTable();
}

}  // namespace voxstage::viewer
