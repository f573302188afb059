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
    glfwSetMouseButtonCallback(handle, [](GLFWwindow* w, int button, int state, int modifiers) {
        input_of(w).on_button(button, state, modifiers);
    });
    glfwSetCursorPosCallback(handle,
                             [](GLFWwindow* w, double x, double y) { input_of(w).on_cursor({x, y}); });
    glfwSetScrollCallback(handle, [](GLFWwindow* w, double, double y) { input_of(w).on_wheel(y); });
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

void Input::on_button(int button, int state, int modifiers) {
    if (state == GLFW_PRESS && (!drag_ || drag_->released))
        drag_ = {.button = button, .from = cursor_, .with_control = (modifiers & GLFW_MOD_CONTROL) != 0};
    if (state == GLFW_RELEASE && drag_ && drag_->button == button) drag_->released = true;
    disturbed_ = true;
}

void Input::on_cursor(glm::dvec2 cursor) {
    const glm::dvec2 moved = cursor - std::exchange(cursor_, cursor);
    const bool dragging = drag_ && !drag_->released;
    if (dragging) drag_->distance += glm::length(moved);
    if (dragging) drag_->trail.push_back(cursor);
    if (dragging || cursor_hidden_) motion_ += moved;
    // While the mouse turns the camera, the new picture is reason enough to draw.
    if (!cursor_hidden_ && !(dragging && drag_->on_scene == true && !drag_->brushes)) disturbed_ = true;
}

void Input::on_wheel(double notches) {
    const auto is_down = [&](int key) { return glfwGetKey(window_.handle(), key) == GLFW_PRESS; };
    if (is_editing(targets_.preferences) &&
        (is_down(GLFW_KEY_LEFT_CONTROL) || is_down(GLFW_KEY_RIGHT_CONTROL))) {
        brush_wheel_ += notches;
    } else {
        wheel_ += notches;
    }
    disturbed_ = true;
}

glm::ivec2 Input::pixel_at(glm::dvec2 cursor) const {
    const glm::ivec2 size = targets_.render.size;
    if (targets_.controls.mouse_captured) return size / 2;
    const glm::dvec2 pixel = cursor * glm::dvec2(size) / glm::dvec2(glm::max(window_.size(), 1));
    return glm::clamp(pixel, glm::dvec2(0), glm::dvec2(size - 1));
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
        if (targets_.ui.is_asking()) {
            if (!repeated) answer(key);
        } else if (!ImGui::GetIO().WantTextInput || (key.code >= GLFW_KEY_F1 && key.code <= GLFW_KEY_F12)) {
            targets_.actions.press(key, repeated);
        }
    }
}

void Input::answer(Key key) {
    const bool enter = key.code == GLFW_KEY_ENTER || key.code == GLFW_KEY_KP_ENTER;
    if (key.code == GLFW_KEY_ESCAPE) return targets_.actions.perform(action::cancel);
    if (targets_.ui.dialog) {
        targets_.ui.dialog->accepted |= enter;
    } else if (enter || key == action_of(action::save_as).key) {
        targets_.actions.perform(action::save_as);
    } else if (key == action_of(action::discard).key || key == action_of(action::copy_state).key) {
        targets_.actions.press(key, false);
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
    if (seconds == glm::dvec3(0) || targets_.ui.is_asking()) return;
    Camera& camera = targets_.render.camera;
    if (ImGui::GetIO().KeyShift) seconds *= kHaste;
    // Going forwards would not change an orthographic picture.
    if (camera.ortho_height > 0) zoom(camera, std::exp(std::exchange(seconds.y, 0)));
    move(camera, seconds * targets_.controls.speed);
}

void Input::apply_mouse() {
    const bool over_scene = !ImGui::GetIO().WantCaptureMouse && !targets_.ui.is_asking();
    if (drag_ && !drag_->on_scene) {
        targets_.actions.end_stroke();  // Its release may have come in the same poll as this press.
        drag_->on_scene = over_scene;
        drag_->brushes = over_scene && drag_->button == GLFW_MOUSE_BUTTON_LEFT &&
                         is_editing(targets_.preferences) && !targets_.ui.show_help;
        if (drag_->brushes) press_brush();
    }
    const bool points = drag_ ? drag_->brushes : over_scene;
    targets_.ui.cursor.reset();
    if (points) targets_.ui.cursor = pixel_at(cursor_);
    if (drag_ && drag_->brushes) drag_brush();
    if (drag_) drag_->trail.clear();

    const bool on_scene = drag_ && *drag_->on_scene && !drag_->brushes;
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
            targets_.actions.inspect(pixel_at(drag_->from));
        }
        drag_.reset();
    }
    hide_cursor(targets_.controls.mouse_captured ||
                (drag_ && on_scene && drag_->button == GLFW_MOUSE_BUTTON_RIGHT));
}

void Input::press_brush() {
    const glm::ivec2 pixel = pixel_at(drag_->from);
    if (drag_->with_control) return targets_.actions.take_colour(pixel);
    targets_.actions.begin_stroke();
    targets_.actions.move_stroke(pixel);
}

void Input::drag_brush() {
    // Even under a still cursor, since the camera may be moving.
    if (!drag_->released) drag_->trail.push_back(cursor_);
    for (const glm::dvec2 cursor : drag_->trail) targets_.actions.move_stroke(pixel_at(cursor));
    if (drag_->released) targets_.actions.end_stroke();
}

void Input::apply_wheel() {
    if (const int steps = static_cast<int>(brush_wheel_); steps != 0) {  // A touchpad sends fractions.
        brush_wheel_ -= steps;
        targets_.actions.resize_brush(steps);
    }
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
