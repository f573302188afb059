#include "svo/render/camera/camera.hpp"

#include <algorithm>
#include <utility>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "svo/scene/scene_data.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct View {
    glm::dvec3 forward, right, down;
};

View view_along(glm::dvec3 direction) {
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
    if (!std::isfinite(distance)) throw wrong_call("the camera's eye and target must be finite");
    if (distance == 0) throw wrong_call("the camera's eye and target are the same point");
    if (camera.ortho_height <= 0 && !(camera.fov_degrees > 0 && camera.fov_degrees < 180)) {
        throw wrong_call("the field of view lies between 0 and 180 degrees, not {}", camera.fov_degrees);
    }
    if (!std::isfinite(camera.ortho_height + camera.aperture + camera.focus_distance))
        throw wrong_call("the camera's height, aperture and focus distance must be finite");
    if (!(camera.aperture >= 0 && camera.focus_distance >= 0)) {
        throw wrong_call("the camera's aperture and focus distance cannot be negative");
    }
}

/// Measures how much detail a view shows: the changes of colour along the rows of a small picture.
int count_details(const SceneData& scene, const Camera& camera) {
    constexpr int kSide = 96;
    constexpr int kVisibleChange = 48;  // Summed over the channels.
    const TraceScene view = host_view(scene);
    const CameraRays rays = camera_rays(camera, glm::ivec2(kSide));
    int details = 0;
    for (int y = 0; y < kSide; ++y) {
        glm::ivec3 last(0);
        for (int x = 0; x < kSide; ++x) {
            const WalkHit hit = trace_ray<Query::closest>(view, rays.through(glm::vec2(x, y) + 0.5F));
            const Attribute seen = hit.found() ? view.attributes[hit.voxel] : Attribute{0, 0, 0};
            const glm::ivec3 colour(seen.r, seen.g, seen.b);
            const glm::ivec3 change = glm::abs(colour - std::exchange(last, colour));
            details += change.x + change.y + change.z > kVisibleChange ? 1 : 0;
        }
    }
    return details;
}

}  // namespace

Camera frame_box(glm::ivec3 size, double aspect, double fov_degrees, int quarter_turns) {
    constexpr double kMargin = 1.05;
    const glm::dvec3 half = glm::dvec3(glm::max(size, 1)) / 2.0;
    glm::dvec3 direction(-0.5, 0.8, -0.5);
    for (int turn = 0; turn < quarter_turns; ++turn) direction = {-direction.y, direction.x, direction.z};
    const View view = view_along(direction);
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

Camera frame_scene(const SceneData& scene, double aspect, double fov_degrees) {
    constexpr int kFrontBonus = 2;
    int best = 0;
    int most_details = 0;
    for (int turns = 0; turns < 4; ++turns) {
        const int details =
            count_details(scene, frame_box(scene.tree.size(), 1, 60, turns)) * (turns == 0 ? kFrontBonus : 1);
        if (details > most_details) best = turns, most_details = details;
    }
    return frame_box(scene.tree.size(), aspect, fov_degrees, best);
}

template <class Real>
Projection<Real> camera_rays(const Camera& camera, glm::ivec2 image_size) {
    check_camera(camera);
    const View view = view_along(camera.target - camera.eye);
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
