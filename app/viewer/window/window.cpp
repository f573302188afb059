#include "app/viewer/window/window.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include <GLFW/glfw3.h>

#include "app/common/utf8.hpp"
#include "app/viewer/window/clock.hpp"
#include "app/viewer/window/wayland.hpp"
#include "svo/util/error.hpp"

namespace voxstage::viewer {
namespace {

// There is no error callback. Most GLFW errors only say that the platform lacks a feature, so we ask for the
// reason where a call that we need has failed.
const char* last_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

GLFWwindow* create_window(glm::ivec2 size, bool scale_to_monitor) {
    if (glfwInit() != GLFW_TRUE)
        throw failure("cannot open a window: {}; `voxstage render` needs no display", last_error());
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, scale_to_monitor ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);  // Or on Wayland the desktop would show through a clear background.
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "voxstage");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "voxstage");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "voxstage");  // Leads the desktop to our icon.
#endif
    GLFWwindow* window = glfwCreateWindow(size.x, size.y, "voxstage", nullptr, nullptr);
    if (window == nullptr) throw failure("cannot open a window with OpenGL 3.3: {}", last_error());
    return window;
}

double refresh_seconds() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    return 1.0 / std::max(mode != nullptr ? mode->refreshRate : 0, 60);
}

}  // namespace

MainWindow::MainWindow(glm::ivec2 size, bool scale_to_monitor)
    : window_(create_window(size, scale_to_monitor), [](GLFWwindow*) { glfwTerminate(); }) {
    glfwMakeContextCurrent(handle());
    if (gladLoadGL(glfwGetProcAddress) == 0) throw failure("cannot load OpenGL: {}", last_error());
}

glm::ivec2 MainWindow::size() const {
    glm::ivec2 size{0};
    glfwGetWindowSize(handle(), &size.x, &size.y);
    return size;
}

glm::ivec2 MainWindow::pixels() const {
    glm::ivec2 size{0};
    if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == 0)
        glfwGetFramebufferSize(handle(), &size.x, &size.y);
    return size;
}

float MainWindow::content_scale() const {
    float scale = 0;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return scale > 0 ? scale : 1;
}

void MainWindow::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), as_utf8(title).c_str());
}

void MainWindow::set_vsync(bool on) {
    if (std::exchange(vsync_, on) != on) glfwSwapInterval(on && !vsync_may_block() ? 1 : 0);
}

void MainWindow::swap_buffers() {
    if (vsync_ == true && vsync_may_block()) {
        // Wayland never tears, so all that is left to do is to keep the monitor's pace.
        std::this_thread::sleep_for(std::chrono::duration<double>(swapped_at_ + refresh_seconds() - now()));
        swapped_at_ = now();
    }
    glfwSwapBuffers(handle());
}

void MainWindow::wait_for_events(double seconds) {
    if (seconds <= 0) return glfwPollEvents();
    glfwWaitEventsTimeout(seconds);
}

void MainWindow::wake() {
    glfwPostEmptyEvent();
}

}  // namespace voxstage::viewer
