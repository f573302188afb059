// A MagicaVoxel camera orbits its focus. At zero angles it looks along +Y, and a negative pitch looks down.

#include <cmath>

#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "svo/io/core/import.hpp"
#include "svo/io/vox/vox_file.hpp"

namespace voxstage::vox {
namespace {

/// The height of the view at the focus, for each unit of the orbit's radius.
double view_slope(const SceneCamera& camera) {
    return 2 * std::tan(glm::radians(camera.fov_degrees) / 2);
}

SceneCamera parse_camera(const Dict& properties, const glm::dmat4& cells_from_source) {
    const glm::dvec3 angle = glm::radians(properties.vector("_angle"));
    const double pitch = angle.x;
    const double yaw = angle.y;
    const glm::dvec3 forward(std::sin(yaw) * std::cos(pitch), std::cos(yaw) * std::cos(pitch),
                             std::sin(pitch));
    const glm::dvec3 focus = properties.vector("_focus");
    const double radius = std::max(properties.number("_radius"), 0.0);

    SceneCamera camera;
    camera.eye = cells_from_source * glm::dvec4(focus - radius * forward, 1);
    camera.target = cells_from_source * glm::dvec4(focus, 1);
    camera.fov_degrees = std::clamp(properties.number("_fov", 45), 1.0, 170.0);
    const std::string_view mode = properties.text("_mode");
    if (mode == "orth" || mode == "iso") camera.ortho_height = radius * view_slope(camera);
    return camera;
}

/// Whether the line of sight meets the scene's box. Unused slots have a radius of 0 or 1, and do not count.
bool looks_at(const SceneCamera& camera, glm::dvec3 size) {
    const glm::dvec3 sight = camera.target - camera.eye;
    const double radius = glm::length(sight);
    if (!(radius > 1.001 && radius < kMaxCoordinate)) return false;
    const glm::dvec3 t_low = (-0.5 - camera.eye) / sight;
    const glm::dvec3 t_high = (size + 0.5 - camera.eye) / sight;
    const glm::dvec3 enter = glm::min(t_low, t_high);
    const glm::dvec3 leave = glm::max(t_low, t_high);
    return std::max({enter.x, enter.y, enter.z, 0.0}) <= std::min({leave.x, leave.y, leave.z});
}

}  // namespace

std::vector<SceneCamera> parse_cameras(const File& file, const SceneData& scene) {
    const glm::dmat4 cells_from_source = glm::inverse(scene.source_from_cells);
    std::vector<SceneCamera> cameras;
    for (std::size_t slot = 0; slot < file.cameras.size(); ++slot) {
        SceneCamera camera = parse_camera(file.cameras[slot], cells_from_source);
        camera.name = fmt::format("Camera {}", slot);
        if (looks_at(camera, scene.tree.size())) cameras.push_back(std::move(camera));
    }
    return cameras;
}

Properties describe_camera(const SceneCamera& camera, glm::dvec3 origin) {
    const glm::dvec3 sight = camera.target - camera.eye;
    const glm::dvec3 focus = camera.target - origin;
    const double pitch = glm::degrees(std::atan2(sight.z, std::hypot(sight.x, sight.y)));
    const double yaw = glm::degrees(std::atan2(sight.x, sight.y));
    const bool is_ortho = camera.ortho_height > 0;
    const double radius = is_ortho ? camera.ortho_height / view_slope(camera) : glm::length(sight);
    return {{"_mode", is_ortho ? "orth" : "pers"},
            {"_focus", fmt::format("{:g} {:g} {:g}", focus.x, focus.y, focus.z)},
            {"_angle", fmt::format("{:g} {:g} 0", pitch, yaw)},
            {"_radius", fmt::format("{:g}", radius)},
            {"_frustum", fmt::format("{:g}", view_slope(camera) / 2)},
            {"_fov", fmt::format("{:g}", camera.fov_degrees)}};
}

}  // namespace voxstage::vox
