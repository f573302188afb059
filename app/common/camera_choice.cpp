#include "app/common/camera_choice.hpp"

#include "app/common/framing.hpp"
#include "svo/io/core/text.hpp"
#include "svo/trace/user_space.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

const SceneCamera& find_stored(const SceneData& scene, const std::string& wanted) {
    const auto index = parse_number<std::size_t>(wanted);
    if (index && *index < scene.cameras.size()) return scene.cameras[*index];
    for (const SceneCamera& camera : scene.cameras) {
        if (lower_case(camera.name) == lower_case(wanted)) return camera;
    }
    throw wrong_call("--camera: the scene has no camera '{}'; `voxstage info` lists its {} cameras", wanted,
                     scene.cameras.size());
}

glm::dvec3 direction_of(NamedView view) {
    constexpr std::array<glm::dvec3, 6> kDirections{
        {{-1, 1, -1}, {0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, -1}}};
    return kDirections[static_cast<int>(view)];
}

Camera starting_camera(const SceneData& scene, std::string_view source, double aspect,
                       const CameraChoice& choice) {
    constexpr double kLongLensDegrees = 32;
    if (choice.stored) return to_camera(find_stored(scene, *choice.stored));
    if (choice.view)
        return fit_view(scene, direction_of(*choice.view), aspect, choice.fov_degrees, choice.turns);
    const bool placed = choice.eye || choice.target || choice.ortho_height;
    const bool has_own = source.starts_with("builtin:") || scene.blocks || choice.prefers_stored;
    if (!placed && has_own && !choice.turns && !scene.cameras.empty())
        return to_camera(scene.cameras.front());
    const Camera whole = frame_scene(scene, aspect, choice.fov_degrees.value_or(Camera().fov_degrees));
    if (placed || !choice.fills_picture) return whole;
    return fit_view(scene, whole.target - whole.eye, aspect, choice.fov_degrees.value_or(kLongLensDegrees),
                    choice.turns);
}

}  // namespace

Camera choose_camera(const SceneData& scene, std::string_view source, double aspect,
                     const CameraChoice& choice) {
    return adjust_camera(starting_camera(scene, source, aspect, choice), scene, choice);
}

Camera adjust_camera(Camera camera, const SceneData& scene, const CameraChoice& choice) {
    const UserSpace space(scene, choice.space);
    if (choice.eye) camera.eye = space.point_to_cells(*choice.eye);
    if (choice.target) camera.target = space.point_to_cells(*choice.target);
    if (choice.fov_degrees) {
        camera.fov_degrees = *choice.fov_degrees;
        camera.ortho_height = 0;
    }
    if (choice.ortho_height) camera.ortho_height = space.length_to_cells(*choice.ortho_height);
    if (choice.aperture) camera.aperture = space.length_to_cells(*choice.aperture);
    if (choice.focus_distance) camera.focus_distance = space.length_to_cells(*choice.focus_distance);
    if (choice.roll_degrees) camera.roll_degrees = *choice.roll_degrees;
    if (choice.space == Space::source) camera.cell_shape = space.cell_shape();
    if (camera.eye == camera.target) throw wrong_call("--eye and --target are the same point");
    return camera;
}

}  // namespace voxstage
