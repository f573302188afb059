#include "app/viewer/input/navigator.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kSteepest = glm::radians(89.5);
constexpr double kNearest = 0.05;  // Cells from the eye to the target.
constexpr double kFarthest = 1e7;
constexpr double kPathFramesPerSecond = 30;
constexpr int kFramesPerKeyframe = 6;

/// A view straight up or down has the yaw that camera_rays() gives it.
double yaw_of(glm::dvec3 view) {
    return view.x == 0 && view.y == 0 ? glm::radians(90.0) : std::atan2(view.y, view.x);
}

glm::dvec3 right_of(glm::dvec3 view) {
    const double yaw = yaw_of(view);
    return {std::sin(yaw), -std::cos(yaw), 0};
}

double height_at_target(const Camera& camera) {
    if (camera.ortho_height > 0) return camera.ortho_height;
    return 2 * glm::distance(camera.eye, camera.target) * std::tan(glm::radians(camera.fov_degrees) / 2);
}

void shift(Camera& camera, glm::dvec3 offset) {
    camera.eye += offset;
    camera.target += offset;
}

}  // namespace

void Recording::add(const Camera& camera, bool last) {
    const int previous = path.keyframes.back().frame;
    const int frame = static_cast<int>((now() - started_at) * kPathFramesPerSecond);
    if (last || frame >= previous + kFramesPerKeyframe)
        path.keyframes.push_back({std::max(frame, previous + 1), camera});
}

void turn(Camera& camera, Navigation navigation, glm::dvec2 radians) {
    const glm::dvec3 view = camera.target - camera.eye;
    const double yaw = yaw_of(view) - radians.x;
    const double pitch =
        std::clamp(std::atan2(view.z, std::hypot(view.x, view.y)) - radians.y, -kSteepest, kSteepest);
    const glm::dvec3 turned =
        glm::length(view) *
        glm::dvec3(std::cos(yaw) * std::cos(pitch), std::sin(yaw) * std::cos(pitch), std::sin(pitch));
    if (navigation == Navigation::fly) {
        camera.target = camera.eye + turned;
    } else {
        camera.eye = camera.target - turned;
    }
}

void move(Camera& camera, glm::dvec3 cells) {
    const glm::dvec3 forward = glm::normalize(camera.target - camera.eye);
    shift(camera, right_of(forward) * cells.x + forward * cells.y + glm::dvec3(0, 0, cells.z));
}

void pan(Camera& camera, glm::dvec2 heights) {
    const glm::dvec3 forward = glm::normalize(camera.target - camera.eye);
    const glm::dvec3 right = right_of(forward);
    shift(camera, -height_at_target(camera) * (right * heights.x + glm::cross(forward, right) * heights.y));
}

void zoom(Camera& camera, double factor) {
    if (camera.ortho_height > 0) {
        camera.ortho_height = std::clamp(camera.ortho_height / factor, kNearest, kFarthest);
        return;
    }
    const glm::dvec3 view = camera.target - camera.eye;
    camera.eye =
        camera.target - glm::normalize(view) * std::clamp(glm::length(view) / factor, kNearest, kFarthest);
}

void set_pivot(Camera& camera, double distance) {
    camera.target = camera.eye + glm::normalize(camera.target - camera.eye) * std::max(distance, kNearest);
}

void toggle_projection(Camera& camera) {
    const double height = height_at_target(camera);
    if (camera.ortho_height > 0) {
        camera.ortho_height = 0;
        zoom(camera, height_at_target(camera) / height);
    } else {
        camera.ortho_height = height;
    }
}

}  // namespace voxstage::viewer
