#pragma once

#include <array>
#include <optional>
#include <string>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace voxstage {

/// A calibrated camera, in OpenCV's conventions: x runs right, y down, and pixel centres are whole numbers.
struct Intrinsics {
    glm::ivec2 size{0};  // Of the image that the rest is for. In one of another size, they are scaled to fit.
    glm::dvec2 focal{0};  // In pixels.
    glm::dvec2 centre{0};
    double skew = 0;
    std::array<double, 5> distortion{};  // k1, k2, p1, p2 and k3.

    friend bool operator==(const Intrinsics&, const Intrinsics&) = default;
};

/// In cells. The image's top is towards +Z or, when the camera looks straight down, towards +Y.
struct Camera {
    glm::dvec3 eye{0, -1, 0};
    glm::dvec3 target{0};
    double fov_degrees = 60;    // Vertical.
    double ortho_height = 0;    // Above 0, the camera is orthographic.
    double aperture = 0;        // The diameter of the lens. Above 0, a perspective camera has depth of field.
    double focus_distance = 0;  // To the plane that is sharp; 0: the target's.
    double roll_degrees = 0;    // Turns the camera clockwise, as seen from behind it.
    std::optional<Intrinsics> intrinsics{};  // Takes the place of the field of view.
    /// The sides of a cell as they are to be seen, with the third 1 long: unequal, oblique or mirrored.
    glm::dmat3 cell_shape{1};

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
