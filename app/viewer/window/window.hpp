#pragma once

#include <memory>
#include <optional>
#include <string>

#include <glm/vec2.hpp>

struct GLFWwindow;

namespace voxstage::viewer {

/// The window and its OpenGL context. Throws Error if there is no display or no OpenGL 3.3.
class MainWindow {
public:
    /// With `scale_to_monitor`, `size` is for 96 dots per inch.
    MainWindow(glm::ivec2 size, bool scale_to_monitor);

    GLFWwindow* handle() const { return window_.get(); }

    /// In the desktop's units, as the mouse is.
    glm::ivec2 size() const;
    /// Zero while minimised.
    glm::ivec2 pixels() const;
    /// How much larger than at 96 dots per inch the monitor wants things drawn.
    float content_scale() const;

    void set_title(const std::string& title);
    void set_vsync(bool on);
    void swap_buffers();

    /// Handles input, sleeping up to `seconds` for some to come.
    static void wait_for_events(double seconds);
    /// Ends that sleep, from any thread.
    static void wake();

private:
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)>
        window_;  // Its deleter shuts GLFW down, window and all.
    std::string title_;
    std::optional<bool> vsync_;
    double swapped_at_ = 0;
};

}  // namespace voxstage::viewer
