#include "app/viewer/input/input.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>
#include <glm/geometric.hpp>
#include <imgui.h>

#include "app/viewer/input/keyboard.hpp"
#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

struct FlightKey {
    int code;
    glm::dvec3 direction;  // As move() takes it.
};

const std::array<FlightKey, 10> kFlightKeys{{
    {'W', {0, 1, 0}},
    {'S', {0, -1, 0}},
    {'A', {-1, 0, 0}},
    {'D', {1, 0, 0}},
    {'E', {0, 0, 1}},
    {'Q', {0, 0, -1}},
    {GLFW_KEY_UP, {0, 1, 0}},
    {GLFW_KEY_DOWN, {0, -1, 0}},
    {GLFW_KEY_LEFT, {-1, 0, 0}},
    {GLFW_KEY_RIGHT, {1, 0, 0}},
}};

constexpr double kTapSeconds = 1.0 / 60;  // The shortest press still moves the camera.
constexpr double kLongestStep = 0.25;     // So that a stall does not fling it.
constexpr double kHaste = 4;
constexpr double kRadiansPerHeight = 2;  // Of the window, at a field of view of 60 degrees.
constexpr double kClickDistance = 4;
constexpr double kWheelFactor = 1.2;

Input& input_of(GLFWwindow* window) {
    return *static_cast<Input*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Input::Input(const MainWindow& window, Targets targets) : window_(window), targets_(targets) {
    GLFWwindow* handle = window.handle();
    glfwSetWindowUserPointer(handle, this);
    glfwGetCursorPos(handle, &cursor_.x, &cursor_.y);
    if (glfwRawMouseMotionSupported() == GLFW_TRUE)
        glfwSetInputMode(handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);

    glfwSetKeyCallback(handle, [](GLFWwindow* w, int code, int, int state, int modifiers) {
        input_of(w).on_key(code, state, modifiers);
    });
    glfwSetMouseButtonCallback(
        handle, [](GLFWwindow* w, int button, int state, int) { input_of(w).on_button(button, state); });
    glfwSetCursorPosCallback(handle,
                             [](GLFWwindow* w, double x, double y) { input_of(w).on_cursor({x, y}); });
    glfwSetScrollCallback(handle, [](GLFWwindow* w, double, double y) {
        input_of(w).wheel_ += y;
        input_of(w).disturbed_ = true;
    });
    glfwSetDropCallback(handle, [](GLFWwindow* w, int count, const char** paths) {
        if (count > 0) input_of(w).dropped_ = paths[0];
        input_of(w).disturbed_ = true;
    });
    glfwSetWindowRefreshCallback(handle, [](GLFWwindow* w) { input_of(w).disturbed_ = true; });
}

void Input::on_key(int code, int state, int modifiers) {
    const Key key = pressed_key(code, modifiers);
    const auto* flight = std::ranges::find(kFlightKeys, code, &FlightKey::code);
    const bool typing = ImGui::GetIO().WantTextInput;
    if (flight != kFlightKeys.end()) {
        Hold& hold = holds_[flight - kFlightKeys.begin()];
        if (state == GLFW_RELEASE && hold.since) hold.seconds += now() - *std::exchange(hold.since, {});
        if (!typing && (key.modifiers & ~GLFW_MOD_SHIFT) == 0) {
            if (state == GLFW_PRESS) hold = {now(), hold.seconds + kTapSeconds};
            return;
        }
    }
    if (state != GLFW_RELEASE) presses_.push_back({key, state == GLFW_REPEAT});
    disturbed_ = true;
}

void Input::on_button(int button, int state) {
    if (state == GLFW_PRESS && (!drag_ || drag_->released)) drag_ = {button, cursor_};
    if (state == GLFW_RELEASE && drag_ && drag_->button == button) drag_->released = true;
    disturbed_ = true;
}

void Input::on_cursor(glm::dvec2 cursor) {
    const glm::dvec2 moved = cursor - std::exchange(cursor_, cursor);
    const bool dragging = drag_ && !drag_->released;
    if (dragging) drag_->distance += glm::length(moved);
    if (dragging || cursor_hidden_) motion_ += moved;
    // While the mouse turns the camera, the new picture is reason enough to draw.
    if (!cursor_hidden_ && !(dragging && drag_->on_scene == true)) disturbed_ = true;
}

bool Input::flying() const {
    return std::ranges::any_of(holds_, [](const Hold& hold) { return hold.since.has_value(); });
}

void Input::apply() {
    if (dropped_) targets_.actions.open(*std::exchange(dropped_, {}));
    apply_flight();
    apply_mouse();
    apply_wheel();
    apply_keys();
}

void Input::apply_keys() {
    for (const auto& [key, repeated] : std::exchange(presses_, {})) {
        if (targets_.ui.dialog) {
            if (key.code == GLFW_KEY_ENTER || key.code == GLFW_KEY_KP_ENTER)
                targets_.ui.dialog->accepted = true;
            if (key.code == GLFW_KEY_ESCAPE) targets_.ui.dialog.reset();
        } else if (!ImGui::GetIO().WantTextInput || (key.code >= GLFW_KEY_F1 && key.code <= GLFW_KEY_F12)) {
            targets_.actions.press(key, repeated);
        }
    }
}

void Input::apply_flight() {
    glm::dvec3 seconds{0};
    const double time = now();
    for (std::size_t i = 0; i < holds_.size(); ++i) {
        Hold& hold = holds_[i];
        if (hold.since) hold.seconds += time - *std::exchange(hold.since, time);
        seconds += kFlightKeys[i].direction * std::min(std::exchange(hold.seconds, 0), kLongestStep);
    }
    if (seconds == glm::dvec3(0) || targets_.ui.dialog) return;
    Camera& camera = targets_.render.camera;
    if (ImGui::GetIO().KeyShift) seconds *= kHaste;
    // Going forwards would not change an orthographic picture.
    if (camera.ortho_height > 0) zoom(camera, std::exp(std::exchange(seconds.y, 0)));
    move(camera, seconds * targets_.controls.speed);
}

void Input::apply_mouse() {
    if (drag_ && !drag_->on_scene) drag_->on_scene = !ImGui::GetIO().WantCaptureMouse && !targets_.ui.dialog;
    const bool on_scene = drag_ && *drag_->on_scene;
    const bool dragging = on_scene && drag_->distance > kClickDistance;
    const glm::dvec2 heights =
        std::exchange(motion_, {0, 0}) / std::max(1.0, static_cast<double>(window_.size().y));

    Camera& camera = targets_.render.camera;
    const Navigation navigation = targets_.preferences.navigation;
    if (heights != glm::dvec2(0) && (dragging || targets_.controls.mouse_captured)) {
        if (dragging && (drag_->button == GLFW_MOUSE_BUTTON_MIDDLE ||
                         (ImGui::GetIO().KeyShift && navigation == Navigation::orbit))) {
            pan(camera, heights);
        } else {
            const double lens = navigation == Navigation::fly ? camera.fov_degrees / 60 : 2;
            turn(camera, navigation, heights * kRadiansPerHeight * lens);
        }
    }
    if (drag_ && drag_->released) {
        if (on_scene && !dragging && !targets_.controls.mouse_captured &&
            drag_->button == GLFW_MOUSE_BUTTON_LEFT) {
            const glm::ivec2 size = targets_.render.size;
            const glm::ivec2 pixel(drag_->from * glm::dvec2(size) / glm::dvec2(window_.size()));
            targets_.actions.inspect(glm::clamp(pixel, glm::ivec2(0), size - 1));
        }
        drag_.reset();
    }
    hide_cursor(targets_.controls.mouse_captured ||
                (drag_ && on_scene && drag_->button == GLFW_MOUSE_BUTTON_RIGHT));
}

void Input::apply_wheel() {
    const double notches = std::exchange(wheel_, 0);
    if (notches == 0 || ImGui::GetIO().WantCaptureMouse) return;
    const double factor = std::pow(kWheelFactor, notches);
    if (targets_.preferences.navigation == Navigation::orbit || targets_.render.camera.ortho_height > 0) {
        return zoom(targets_.render.camera, factor);
    }
    targets_.controls.speed = std::clamp(targets_.controls.speed * factor, 0.01, 1e6);
    targets_.messages.hint(
        fmt::format("speed {:.{}f} cells/s", targets_.controls.speed, targets_.controls.speed < 10 ? 2 : 0));
}

void Input::hide_cursor(bool hidden) {
    if (std::exchange(cursor_hidden_, hidden) == hidden) return;
    glfwSetInputMode(window_.handle(), GLFW_CURSOR, hidden ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfwGetCursorPos(window_.handle(), &cursor_.x, &cursor_.y);
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = hidden ? flags | ImGuiConfigFlags_NoMouse : flags & ~ImGuiConfigFlags_NoMouse;
}

}  // namespace voxstage::viewer
