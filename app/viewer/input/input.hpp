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
    };

    /// How long a key that moves the camera has been down.
    struct Hold {
        std::optional<double> since;
        double seconds = 0;
    };

    void on_key(int code, int state, int modifiers);
    void on_button(int button, int state);
    void on_cursor(glm::dvec2 cursor);

    void apply_keys();
    void apply_flight();
    void apply_mouse();
    void apply_wheel();
    void hide_cursor(bool hidden);

    const MainWindow& window_;
    Targets targets_;
    std::vector<Press> presses_;
    std::array<Hold, 10> holds_{};
    std::optional<Drag> drag_;
    glm::dvec2 cursor_{0};
    glm::dvec2 motion_{0};
    double wheel_ = 0;
    std::optional<std::string> dropped_;
    bool cursor_hidden_ = false;
    bool disturbed_ = true;
};

}  // namespace voxstage::viewer
