#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/viewer/actions.hpp"
#include "app/viewer/window.hpp"

namespace voxstage::viewer {

/// Gathers the window's events as they come, so that a tap between two frames is not lost, and applies those
/// that the interface does not want. Make it before the Gui, which passes events on to it.
class Input {
public:
    explicit Input(const MainWindow& window);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;
    ~Input();

    /// Whether an event has come that may change how the interface looks.
    bool take_disturbance() { return std::exchange(disturbed_, false); }
    bool flying() const;

    /// Call within an ImGui frame.
    void apply(Session& session);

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

    void apply_keys(Session& session);
    void apply_flight(Session& session);
    void apply_mouse(Session& session);
    void apply_wheel(Session& session);
    void hide_cursor(bool hidden);

    const MainWindow& window_;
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
