#include "svo/render/camera/camera.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "svo/scene/scene_data.hpp"
#include "svo/trace/host_view.hpp"
#include "svo/trace/user_space.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct View {
    glm::dvec3 forward, right, down;
};

/// In the space where cells have that shape. The top of the image is towards their +Z.
View view_along(glm::dvec3 direction, const glm::dmat3& cell_shape = glm::dmat3(1)) {
    const glm::dvec3 level = glm::cross(glm::normalize(direction), {0, 0, 1});
    const glm::dvec3 forward = glm::normalize(cell_shape * direction);
    // It is carried over as a normal is, so it stays at right angles to the view and to +Z.
    const glm::dvec3 across =
        (level == glm::dvec3(0) ? glm::dvec3(1, 0, 0) : level) * glm::inverse(cell_shape);
    const glm::dvec3 right = glm::normalize(across) * (glm::determinant(cell_shape) < 0 ? -1.0 : 1.0);
    return {forward, right, glm::cross(forward, right)};
}

View view_of(const Camera& camera) {
    const View level = view_along(camera.target - camera.eye, camera.cell_shape);
    const double cos = std::cos(glm::radians(camera.roll_degrees));
    const double sin = std::sin(glm::radians(camera.roll_degrees));
    return {level.forward, cos * level.right + sin * level.down, cos * level.down - sin * level.right};
}

double half_height_at_one(double fov_degrees) {
    return std::tan(glm::radians(fov_degrees) / 2);
}

void check_camera(const Camera& camera) {
    const double distance = glm::distance(camera.eye, camera.target);
    if (!std::isfinite(distance)) throw wrong_call("the camera's eye and target must be finite");
    if (distance == 0) throw wrong_call("the camera's eye and target are the same point");
    if (camera.ortho_height <= 0 && !camera.intrinsics &&
        !(camera.fov_degrees > 0 && camera.fov_degrees < 180)) {
        throw wrong_call("the field of view lies between 0 and 180 degrees, not {}", camera.fov_degrees);
    }
    if (!std::isfinite(camera.ortho_height + camera.aperture + camera.focus_distance))
        throw wrong_call("the camera's height, aperture and focus distance must be finite");
    if (!(camera.aperture >= 0 && camera.focus_distance >= 0)) {
        throw wrong_call("the camera's aperture and focus distance cannot be negative");
    }
    if (!std::isfinite(camera.roll_degrees) || !std::isnormal(glm::determinant(camera.cell_shape)))
        throw wrong_call("the camera's roll must be finite, and its cells must have a volume");
    if (camera.intrinsics && camera.ortho_height > 0)
        throw wrong_call("an orthographic camera has no intrinsics");
}

/// A strong lens folds the edge of its image back, and then a pixel has no ray or several.
void require_invertible(const Distortion<double>& distortion, const Intrinsics& lens) {
    constexpr int kPlaces = 4;
    constexpr double kMostPixelsOff = 0.01;
    for (int i = 0; i <= kPlaces; ++i) {
        for (int j = 0; j <= kPlaces; ++j) {
            const glm::dvec2 pixel = glm::dvec2(lens.size) * glm::dvec2(i, j) / double{kPlaces} - 0.5;
            const glm::dvec2 seen = (pixel - lens.centre) / lens.focal;
            const auto image = distortion.distort(distortion.undistort(seen));
            if (glm::length((image.point - seen) * lens.focal) < kMostPixelsOff && image.xx > 0 &&
                image.determinant() > 0)
                continue;
            throw wrong_call("the lens distortion cannot be undone at pixel {:.0f},{:.0f}", pixel.x + 0.5,
                             pixel.y + 0.5);
        }
    }
}

Distortion<double> checked_distortion(const Intrinsics& lens) {
    constexpr int kNewtonSteps = 8;
    if (lens.size.x < 1 || lens.size.y < 1) throw wrong_call("the intrinsics need the size of their image");
    if (!(lens.focal.x > 0 && lens.focal.y > 0) ||
        !std::isfinite(glm::length(lens.focal) + glm::length(lens.centre) + lens.skew))
        throw wrong_call("the focal lengths must be above 0, and all intrinsics finite");
    if (lens.distortion == Intrinsics().distortion) return {};
    if (lens.skew != 0) throw wrong_call("a camera cannot have both skew and lens distortion");
    const auto [k1, k2, p1, p2, k3] = lens.distortion;
    const Distortion<double> distortion{k1, k2, p1, p2, k3, kNewtonSteps};
    require_invertible(distortion, lens);
    return distortion;
}

/// In the space where cells have the camera's shape.
Projection<double> shaped_projection(const Camera& camera, glm::ivec2 image_size) {
    const View view = view_of(camera);
    const bool orthographic = camera.ortho_height > 0;
    const double pixel =
        (orthographic ? camera.ortho_height : 2 * half_height_at_one(camera.fov_degrees)) / image_size.y;
    const double to_target = glm::length(camera.cell_shape * (camera.target - camera.eye));
    Projection<double> projection{
        .eye = camera.eye,
        .forward = view.forward,
        .right = view.right * pixel,
        .down = view.down * pixel,
        .centre = glm::dvec2(image_size) / 2.0,
        .pixel_width = pixel,
        .lens_radius = camera.aperture / 2,
        .focus_distance = camera.focus_distance > 0 ? camera.focus_distance : to_target,
        .orthographic = orthographic,
        .distortion = {},
        .focal = glm::dvec2(1 / pixel)};
    if (!camera.intrinsics) return projection;
    const Intrinsics& lens = *camera.intrinsics;
    projection.distortion = checked_distortion(lens);
    const glm::dvec2 scale = glm::dvec2(image_size) / glm::dvec2(lens.size);
    projection.focal = lens.focal * scale;
    projection.centre = (lens.centre + 0.5) * scale;
    projection.right = view.right / projection.focal.x;
    projection.down = (view.down - view.right * (lens.skew / lens.focal.x)) / projection.focal.y;
    projection.pixel_width = 1 / projection.focal.x;
    return projection;
}

Projection<double> in_cells(Projection<double> view, const glm::dmat3& cell_shape) {
    const glm::dmat3 to_cells = glm::inverse(cell_shape);
    const double stretch = glm::length(to_cells * view.forward);
    const double scale = view.orthographic ? 1 : 1 / stretch;
    view.forward = to_cells * view.forward / stretch;
    view.right = to_cells * view.right * scale;
    view.down = to_cells * view.down * scale;

    // The side of a square with the pixel's longer diagonal, where the image's plane is nearest to the eye.
    const double diagonal =
        std::max(glm::length(view.right + view.down), glm::length(view.right - view.down));
    const double nearest =
        std::abs(glm::dot(view.forward, glm::normalize(glm::cross(view.right, view.down))));
    const double width = diagonal / std::numbers::sqrt2 / (view.orthographic ? 1 : nearest);
    view.lens_radius *= width / (view.pixel_width * scale);
    view.pixel_width = width;
    view.focus_distance /= scale;
    return view;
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

Camera posed_camera(const SceneData& scene, const Intrinsics& intrinsics,
                    const glm::dmat4& source_from_camera) {
    constexpr double kTolerance = 1e-3;  // Poses are often printed with four digits.
    const glm::dmat3 axes(source_from_camera);
    const glm::dmat3 turn = axes / std::cbrt(std::abs(glm::determinant(axes)));
    const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
    if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 3 * kTolerance) ||
        glm::determinant(axes) < 0)
        throw wrong_call(
            "a camera's pose must only turn and move it, and this one mirrors, shears or is not finite");
    if (glm::length(glm::transpose(source_from_camera)[3] - glm::dvec4(0, 0, 0, 1)) > kTolerance)
        throw wrong_call("the last row of a camera's pose must be 0, 0, 0, 1: is it transposed?");

    const UserSpace space(scene, Space::source);
    Camera camera{.eye = space.point_to_cells(source_from_camera[3]),
                  .intrinsics = intrinsics,
                  .cell_shape = space.cell_shape()};
    // Far enough that the eye's rounding does not turn the view.
    const double reach = std::max(glm::distance(camera.eye, glm::dvec3(scene.tree.size()) / 2.0), 1.0);
    camera.target = camera.eye + glm::normalize(space.vector_to_cells(axes[2])) * reach;
    const View level = view_of(camera);
    const glm::dvec3 right = camera.cell_shape * space.vector_to_cells(axes[0]);
    camera.roll_degrees = glm::degrees(std::atan2(glm::dot(right, level.down), glm::dot(right, level.right)));
    camera_rays(camera, intrinsics.size);  // Checks the rest.
    return camera;
}

template <class Real>
Projection<Real> camera_rays(const Camera& camera, glm::ivec2 image_size) {
    check_camera(camera);
    Projection<double> view = shaped_projection(camera, image_size);
    if (camera.intrinsics || camera.cell_shape != glm::dmat3(1)) view = in_cells(view, camera.cell_shape);
    const auto [k1, k2, p1, p2, k3, steps] = view.distortion;
    return {.eye = view.eye,
            .forward = view.forward,
            .right = view.right,
            .down = view.down,
            .centre = view.centre,
            .pixel_width = Real(view.pixel_width),
            .lens_radius = Real(view.lens_radius),
            .focus_distance = Real(view.focus_distance),
            .orthographic = view.orthographic,
            .distortion = {Real(k1), Real(k2), Real(p1), Real(p2), Real(k3), steps},
            .focal = view.focal};
}

template Projection<float> camera_rays(const Camera&, glm::ivec2);
template Projection<double> camera_rays(const Camera&, glm::ivec2);

}  // namespace voxstage
