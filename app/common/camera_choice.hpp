#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "svo/render/camera/camera.hpp"
#include "svo/scene/scene_data.hpp"

namespace voxstage {

enum class NamedView : std::uint8_t { iso, front, back, left, right, top };

inline constexpr std::string_view kViewNames = "iso|front|back|left|right|top";

/// What the user said about the camera. Each part replaces that of the default or the stored camera.
struct CameraChoice {
    std::optional<std::string> stored;  // The index or the name of one of the scene's cameras.
    std::optional<glm::dvec3> eye;
    std::optional<glm::dvec3> target;
    std::optional<double> fov_degrees;
    std::optional<double> ortho_height;
    std::optional<double> aperture;
    std::optional<double> focus_distance;
    std::optional<double> roll_degrees;
    Space space = Space::cells;  // Of the points and the lengths.
    std::optional<NamedView> view;
    bool fills_picture = false;   // The default view is close and has a long lens, as a look wants.
    bool prefers_stored = false;  // The default is the scene's first camera, if it has one.
    bool turns = false;           // It will circle its target.
};

/// The default is the first camera of a built-in scene or a Minecraft world, and otherwise a view of the
/// whole scene in an image of that width-to-height ratio. `source` is what the scene was loaded from. Throws
/// UsageError.
Camera choose_camera(const SceneData& scene, std::string_view source, double aspect,
                     const CameraChoice& choice = {});

/// `camera` with the parts that `choice` gives, apart from a stored camera.
Camera adjust_camera(Camera camera, const SceneData& scene, const CameraChoice& choice);

}  // namespace voxstage
