#pragma once

#include <cmath>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/trace/ray.hpp"

namespace voxstage {

struct SceneCamera;

/// In cells, with Z up.
struct Camera {
    glm::dvec3 eye{0, -1, 0};
    glm::dvec3 target{0};
    double fov_degrees = 60;  // Vertical.
    double ortho_height = 0;  // Above 0, the camera is orthographic.

    friend bool operator==(const Camera&, const Camera&) = default;
};

Camera to_camera(const SceneCamera& stored);

/// A three-quarter view that holds the whole box [0, size) in an image of that width-to-height ratio.
Camera frame_box(glm::ivec3 size, double aspect, double fov_degrees = 60);

/// A camera over an image, as the stages use it.
struct CameraRays {
    glm::vec3 eye;
    glm::vec3 forward;  // Unit length.
    glm::vec3 right;    // One pixel, at distance 1 or in the orthographic plane.
    glm::vec3 down;
    glm::vec2 centre;
    bool orthographic;

    /// `point` is in pixels from the image's top left corner. The direction has unit length.
    SVO_HOST_DEVICE Ray through(glm::vec2 point) const {
        const glm::vec3 offset = right * (point.x - centre.x) + down * (point.y - centre.y);
        if (orthographic) return {.origin = eye + offset, .direction = forward};
        const glm::vec3 d = forward + offset;
        return {.origin = eye, .direction = d * (1 / sqrtf(d.x * d.x + d.y * d.y + d.z * d.z))};
    }
};

/// Throws UsageError if the camera has no direction.
CameraRays camera_rays(const Camera& camera, glm::ivec2 image_size);

}  // namespace voxstage
