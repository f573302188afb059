#pragma once

#include <string>

#include <glm/vec3.hpp>

namespace voxstage {

/// In cells. The image's top is towards +Z or, when the camera looks straight down, towards +Y.
struct Camera {
    glm::dvec3 eye{0, -1, 0};
    glm::dvec3 target{0};
    double fov_degrees = 60;    // Vertical.
    double ortho_height = 0;    // Above 0, the camera is orthographic.
    double aperture = 0;        // The diameter of the lens. Above 0, a perspective camera has depth of field.
    double focus_distance = 0;  // To the plane that is sharp; 0: the target's.

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// A view stored with the scene, in cells.
struct SceneCamera {
    std::string name;
    glm::dvec3 eye{0};
    glm::dvec3 target{0};
    double fov_degrees = 60;  // Vertical.
    double ortho_height = 0;  // Above 0, the camera is orthographic.
};

inline Camera to_camera(const SceneCamera& stored) {
    return {stored.eye, stored.target, stored.fov_degrees, stored.ortho_height};
}

}  // namespace voxstage
