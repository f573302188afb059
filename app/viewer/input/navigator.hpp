#pragma once

#include <cstdint>
#include <optional>

#include "app/files/camera_path.hpp"
#include "svo/render/camera/camera.hpp"

namespace voxstage::viewer {

enum class Navigation : std::uint8_t { fly, orbit };

/// A camera path that is being recorded.
struct Recording {
    CameraPath path;
    double started_at = 0;

    /// Adds a keyframe if one is due, or if this is the `last`.
    void add(const Camera& camera, bool last = false);
};

/// How the user is steering the camera.
struct CameraControls {
    double speed = 1;             // Of flight, in cells per second.
    bool mouse_captured = false;  // The mouse looks around without a button.
    std::size_t next_view = 0;
    std::optional<Recording> recording;
};

// How the mouse and the keys move a camera. Z stays up, and the eye never reaches the target.

/// `radians` is to the right and downwards. Flying turns the head; orbiting drags the scene round the target.
void turn(Camera& camera, Navigation navigation, glm::dvec2 radians);

/// `cells` is to the right, along the view, and up the world's Z axis.
void move(Camera& camera, glm::dvec3 cells);

/// Drags the scene so that the target follows the mouse. `heights` is in picture heights, right and down.
void pan(Camera& camera, glm::dvec2 heights);

/// Makes what is at the target look `factor` times as large.
void zoom(Camera& camera, double factor);

/// Puts the target at that distance along the view, which leaves the picture as it is.
void set_pivot(Camera& camera, double distance);

/// Changes between perspective and orthographic, keeping the size of what is at the target.
void toggle_projection(Camera& camera);

}  // namespace voxstage::viewer
