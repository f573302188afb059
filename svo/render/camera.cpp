#include "svo/render/camera.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "svo/tree/scene.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct View {
    glm::dvec3 forward, right, down;
};

View basis_along(glm::dvec3 direction) {
    const glm::dvec3 forward = glm::normalize(direction);
    const bool vertical = forward.x == 0 && forward.y == 0;
    const glm::dvec3 right = vertical ? glm::dvec3(1, 0, 0) : glm::normalize(glm::cross(forward, {0, 0, 1}));
    return {forward, right, glm::cross(forward, right)};
}

double half_height_at_one(double fov_degrees) {
    return std::tan(glm::radians(fov_degrees) / 2);
}

void check_camera(const Camera& camera) {
    const double distance = glm::distance(camera.eye, camera.target);
    if (!std::isfinite(distance)) throw UsageError("the camera's eye and target must be finite");
    if (distance == 0) throw UsageError("the camera's eye and target are the same point");
    if (camera.ortho_height <= 0 && !(camera.fov_degrees > 0 && camera.fov_degrees < 180)) {
        throw UsageError("the field of view lies between 0 and 180 degrees, not {}", camera.fov_degrees);
    }
    if (!(camera.aperture >= 0 && camera.focus_distance >= 0)) {
        throw UsageError("the camera's aperture and focus distance cannot be negative");
    }
}

}  // namespace

Camera to_camera(const SceneCamera& stored) {
    return {stored.eye, stored.target, stored.fov_degrees, stored.ortho_height};
}

Camera frame_box(glm::ivec3 size, double aspect, double fov_degrees) {
    constexpr double kMargin = 1.05;
    const glm::dvec3 half = glm::dvec3(glm::max(size, 1)) / 2.0;
    const View view = basis_along({-0.5, 0.8, -0.5});
    const double slope = half_height_at_one(fov_degrees) / kMargin;
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 point =
            half * glm::dvec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        const double extent =
            std::max(std::abs(glm::dot(point, view.down)), std::abs(glm::dot(point, view.right)) / aspect);
        distance = std::max(distance, extent / slope - glm::dot(point, view.forward));
    }
    return {.eye = half - view.forward * distance, .target = half, .fov_degrees = fov_degrees};
}

template <class Real>
Projection<Real> camera_rays(const Camera& camera, glm::ivec2 image_size) {
    check_camera(camera);
    const View view = basis_along(camera.target - camera.eye);
    const bool orthographic = camera.ortho_height > 0;
    const double pixel =
        (orthographic ? camera.ortho_height : 2 * half_height_at_one(camera.fov_degrees)) / image_size.y;
    const double focus =
        camera.focus_distance > 0 ? camera.focus_distance : glm::distance(camera.eye, camera.target);
    return {.eye = camera.eye,
            .forward = view.forward,
            .right = view.right * pixel,
            .down = view.down * pixel,
            .centre = glm::dvec2(image_size) / 2.0,
            .pixel_width = static_cast<Real>(pixel),
            .lens_radius = static_cast<Real>(camera.aperture / 2),
            .focus_distance = static_cast<Real>(focus),
            .orthographic = orthographic};
}

template Projection<float> camera_rays(const Camera&, glm::ivec2);
template Projection<double> camera_rays(const Camera&, glm::ivec2);

}  // namespace voxstage
