#pragma once

#include <cmath>

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/render/camera/distortion.hpp"
#include "svo/trace/ray.hpp"
#include "voxstage/camera.hpp"

namespace voxstage {

struct SceneData;

/// A three-quarter view that holds the whole box [0, size) in an image of that width-to-height ratio.
/// It looks from the front right, or from `quarter_turns` further round.
Camera frame_box(glm::ivec3 size, double aspect, double fov_degrees = 60, int quarter_turns = 0);

/// Like frame_box(), but from another corner if that shows far more: a room is often open to one side only.
Camera frame_scene(const SceneData& scene, double aspect, double fov_degrees = 60);

/// The camera in cells that has a pose in the scene's source space, with OpenCV's axes: it looks along its
/// +Z. Throws UsageError if the pose mirrors or shears.
Camera posed_camera(const SceneData& scene, const Intrinsics& intrinsics,
                    const glm::dmat4& source_from_camera);

/// A camera over an image. The stages use it in float, and data images in double.
template <class Real>
struct Projection {
    using Vector = glm::vec<3, Real>;

    struct Line {
        Vector origin;
        Vector direction;  // Unit length.
    };

    Vector eye;
    Vector forward;  // Unit length.
    Vector right;    // One pixel, at distance 1 or in the orthographic plane.
    Vector down;
    glm::vec<2, Real> centre;
    Real pixel_width;  // The length of `right` and `down` or, if pixels are not square, a bound on it.
    Real lens_radius;
    Real focus_distance;
    bool orthographic;
    Distortion<Real> distortion;
    glm::vec<2, Real> focal;  // In pixels.

    /// `point` is in pixels from the image's top left corner, and `lens` in the unit disc.
    SVO_HOST_DEVICE Line line(glm::vec<2, Real> point, glm::vec<2, Real> lens = {0, 0}) const {
        if (orthographic) return {eye + offset(point), forward};
        if (distortion.steps > 0) point = centre + focal * distortion.undistort((point - centre) / focal);
        const Vector shift = (right * lens.x + down * lens.y) * (lens_radius / pixel_width);
        return {eye + shift, unit(forward + offset(point) - shift * (1 / focus_distance))};
    }

    /// Whether every line starts at the eye, and runs along from_eye().
    SVO_HOST_DEVICE bool is_pinhole() const {
        return !orthographic && lens_radius == 0 && distortion.steps == 0;
    }
    SVO_HOST_DEVICE Vector from_eye(glm::vec<2, Real> point) const { return unit(forward + offset(point)); }

    SVO_HOST_DEVICE Ray through(glm::vec<2, Real> point, glm::vec<2, Real> lens = {0, 0}) const {
        const Line ray = line(point, lens);
        return {.origin = ray.origin, .direction = ray.direction};
    }

private:
    SVO_HOST_DEVICE Vector offset(glm::vec<2, Real> point) const {
        return right * (point.x - centre.x) + down * (point.y - centre.y);
    }

    SVO_HOST_DEVICE static Vector unit(Vector d) {
        return d * (1 / std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z));
    }
};

using CameraRays = Projection<float>;

/// Throws UsageError if the camera has no direction or one of its numbers is out of range.
template <class Real = float>
Projection<Real> camera_rays(const Camera& camera, glm::ivec2 image_size);

}  // namespace voxstage
