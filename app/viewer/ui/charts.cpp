#include "app/viewer/ui/charts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace voxstage::viewer {

Canvas Canvas::take(float width, float height) {
    const Canvas canvas{
        ImGui::GetCursorScreenPos(),
        {std::max(width > 0 ? width : ImGui::GetContentRegionAvail().x, 1.0F), std::max(height, 1.0F)}};
    ImGui::Dummy(canvas.size);
    return canvas;
}

ImVec2 Canvas::at(double x, double y) const {
    return {std::round(corner.x + static_cast<float>(x) * size.x),
            std::round(corner.y + static_cast<float>(y) * size.y)};
}

void Canvas::fill(double left, double top, double right, double bottom, Colour colour) const {
    const ImVec2 from = at(left, top);
    const ImVec2 to = at(right, bottom);
    ImGui::GetWindowDrawList()->AddRectFilled({from.x, std::min(from.y, to.y - 1)},
                                              {std::max(to.x, from.x + 1), to.y}, colour);
}

std::optional<ImVec2> Canvas::hover() const {
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseHoveringRect(corner, at(1, 1))) return std::nullopt;
    const ImVec2 mouse = ImGui::GetMousePos();
    const auto share = [](float offset, float length) { return std::clamp(offset / length, 0.0F, 0.9999F); };
    return ImVec2(share(mouse.x - corner.x, size.x), share(mouse.y - corner.y, size.y));
}

void lane_bar(const std::optional<LaneUse>& lanes, float width, float height) {
    const Canvas bar = Canvas::take(width, height);
    if (!lanes) return bar.fill(0, 0.1, 1, 0.9, colour::kWell);
    const float busy = lanes->active + lanes->waiting;
    bar.fill(0, 0.1, lanes->active, 0.9, colour::kActive);
    bar.fill(lanes->active, 0.1, busy, 0.9, colour::kWaiting);
    bar.fill(busy, 0.1, 1, 0.9, colour::kEnded);
    if (!bar.hover()) return;
    show_tooltip(
        fmt::format("{:.1f} of 32 lanes active\n{:.1f} waiting in another phase of the loop\n"
                    "{:.1f} whose ray had ended\n{} warp instructions",
                    32 * lanes->active, 32 * lanes->waiting, 32 * lanes->ended, format_count(lanes->issued)));
}

void lane_legend() {
    swatch("active", colour::kActive);
    ImGui::SameLine();
    swatch("waiting in another phase", colour::kWaiting);
    ImGui::SameLine();
    swatch("ray had ended", colour::kEnded);
}

void history_plot(std::initializer_list<Series> lines, float top, std::string_view top_label,
                  std::size_t length) {
    const Canvas plot = Canvas::take(0, em(3.4F));
    plot.fill(0, 0, 1, 1, colour::kWell);
    plot.fill(0, 0.5, 1, 0.5, colour::kRule);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const auto& [values, line_colour] : lines) {
        std::vector<ImVec2> points;
        for (std::size_t age = 0; age < std::min(values.size(), length); ++age) {
            const float value = std::min(values[values.size() - 1 - age] / top, 1.0F);
            points.push_back(
                plot.at(0.98 * (1 - static_cast<double>(age) / static_cast<double>(length - 1)), 1 - value));
        }
        list.AddPolyline(points.data(), static_cast<int>(points.size()), line_colour, 0, em(1) / 10);
        if (!points.empty()) list.AddCircleFilled(points.front(), em(1) / 6, line_colour);
    }
    const UseFont small(Font::small);
    draw_text({plot.corner.x + em(0.3F), plot.corner.y + em(0.1F)}, top_label, colour::kDim);
}

double round_up_nicely(double value) {
    if (std::isnan(value) || value <= 0) return 1;
    const double decade = std::pow(10, std::floor(std::log10(value)));
    for (const double step : {1, 2, 5}) {
        if (value <= step * decade) return step * decade;
    }
    return 10 * decade;
}

}  // namespace voxstage::viewer
