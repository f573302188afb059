#pragma once

#include "app/viewer/window/window.hpp"

struct ImFont;

namespace voxstage::viewer {

struct GuiScale {
    float units = 1;            // Of the window, for one point of the design.
    float pixels_per_unit = 1;  // Above 1 where the desktop does the scaling, as Wayland does.

    friend bool operator==(GuiScale, GuiScale) = default;
};

GuiScale gui_scale(const MainWindow& window, float preferred);

/// Dear ImGui with our fonts and style at one scale. There is one at a time.
class Gui {
public:
    Gui(const MainWindow& window, GuiScale scale);
    Gui(const Gui&) = delete;
    Gui& operator=(const Gui&) = delete;
    ~Gui();

    GuiScale scale() const { return scale_; }

    void begin_frame();
    /// One of these two ends the frame.
    void draw_frame();
    void skip_frame();

private:
    GuiScale scale_;
};

/// From version 1.87 on, Dear ImGui spreads a burst of input over several frames.
bool has_queued_input();

enum class Font { body, strong, small, figure };

ImFont* font(Font which);

/// A length in heights of the body font.
float em(float count);

}  // namespace voxstage::viewer
