#pragma once

#include <deque>
#include <initializer_list>

#include "app/viewer/ui/widgets.hpp"

namespace voxstage::viewer {

/// A rectangle of the window to draw in. Places within it run from 0 to 1, rightwards and downwards.
struct Canvas {
    /// Takes the space as one item. A width of 0 is all that is left of the line.
    static Canvas take(float width, float height);

    ImVec2 at(double x, double y) const;
    /// At least a pixel wide and high.
    void fill(double left, double top, double right, double bottom, Colour colour) const;
    /// Where the mouse is, if it is over the canvas.
    std::optional<ImVec2> hover() const;

    ImVec2 corner;
    ImVec2 size;
};

/// Active, waiting and ended lanes side by side.
void lane_bar(const std::optional<LaneUse>& lanes, float width, float height);
void lane_legend();

struct Series {
    const std::deque<float>& values;
    Colour colour;
};

/// The last `length` values of each line, from 0 to `top`, with the latest on the right.
void history_plot(std::initializer_list<Series> lines, float top, std::string_view top_label,
                  std::size_t length);

/// The least of 1, 2 and 5 times a power of ten that is not below `value`.
double round_up_nicely(double value);

}  // namespace voxstage::viewer
