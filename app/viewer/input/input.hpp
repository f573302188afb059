#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/window/window.hpp"

namespace voxstage::viewer {

/// Gathers the window's events as they come, so that a tap between two frames is not lost, and applies those
/// that the interface does not want. Make it before the Gui, which passes events on to it.
class Input {
public:
    /// The parts of the session that input changes or depends on.
    struct Targets {
        RenderSettings& render;
        CameraControls& controls;
        const Preferences& preferences;
        UiState& ui;
        Messages& messages;
        Actions actions;
    };

    /// The window must not wait for events once this is gone.
    Input(const MainWindow& window, Targets targets);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    /// Whether an event has come that may change how the interface looks.
    bool take_disturbance() { return std::exchange(disturbed_, false); }
    bool flying() const;

    /// Call within an ImGui frame.
    void apply();

private:
    struct Press {
        Key key;
        bool repeated;
    };

    struct Drag {
        int button;
        glm::dvec2 from;
        std::optional<bool> on_scene{};  // Known once ImGui has seen the press.
        double distance = 0;
        bool released = false;
        bool with_control = false;
        bool brushes = false;
        std::vector<glm::dvec2> trail{};  // Where the cursor has been since the last apply().
    };

    /// How long a key that moves the camera has been down.
    struct Hold {
        std::optional<double> since;
        double seconds = 0;
    };

    void on_key(int code, int state, int modifiers);
    void on_button(int button, int state, int modifiers);
    void on_cursor(glm::dvec2 cursor);
    void on_wheel(double notches);

    void apply_keys();
    void answer(Key key);
    void apply_flight();
    void apply_mouse();
    void press_brush();
    void drag_brush();
    void apply_wheel();
    void hide_cursor(bool hidden);
    /// The middle of the picture, while the mouse looks around without a button.
    glm::ivec2 pixel_at(glm::dvec2 cursor) const;

    const MainWindow& window_;
    Targets targets_;
    std::vector<Press> presses_;
    std::array<Hold, 10> holds_{};
    std::optional<Drag> drag_;
    glm::dvec2 cursor_{0};
    glm::dvec2 motion_{0};
    double wheel_ = 0;
    double brush_wheel_ = 0;
    std::optional<std::string> dropped_;
    bool cursor_hidden_ = false;
    bool disturbed_ = true;
};

}  // namespace voxstage::viewer
