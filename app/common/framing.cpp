#include "app/common/framing.hpp"

#include <algorithm>
#include <numbers>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "svo/render/camera/camera.hpp"

namespace voxstage {
namespace {

/// Points around the voxels, from the scene's centre. Of an animation we take the box, which holds all
/// frames.
std::vector<glm::dvec3> outline_of(const SceneData& scene, bool turns) {
    constexpr int kMostAcross = 64;
    const CellBox whole{glm::ivec3(0), glm::max(scene.tree.size(), 1)};
    std::vector<CellBox> boxes;
    if (scene.tree.roots().size() == 1 && scene.tree.voxel_count() > 0) {
        scene.tree.root().for_each_node(scene.tree.root().width() / kMostAcross, [&](const Cursor& node) {
            boxes.push_back(whole & CellBox{node.low(), node.low() + node.width()});
        });
    }
    if (boxes.empty()) boxes = {whole};
    std::vector<glm::dvec3> points;
    std::vector<double> radii(whole.high.z + 1);  // By height.
    for (const CellBox& box : boxes) {
        CellBox{glm::ivec3(0), glm::ivec3(2)}.for_each_cell([&](glm::ivec3 corner) {
            const glm::ivec3 cell = box.low + corner * box.size();
            const glm::dvec3 point = glm::dvec3(cell) - glm::dvec3(whole.high) / 2.0;
            radii[cell.z] = std::max(radii[cell.z], std::hypot(point.x, point.y));
            if (!turns) points.push_back(point);
        });
    }
    constexpr int kAround = 64;
    for (int z = 0; turns && z < std::ssize(radii); ++z) {
        for (int step = 0; radii[z] > 0 && step < kAround; ++step) {
            const double angle = 2 * std::numbers::pi * step / kAround;
            points.emplace_back(radii[z] * std::cos(angle), radii[z] * std::sin(angle),
                                z - whole.high.z / 2.0);
        }
    }
    return points;
}

}  // namespace

Camera fit_view(const SceneData& scene, glm::dvec3 direction, double aspect,
                std::optional<double> fov_degrees, bool turns) {
    constexpr double kMargin = 1.14;
    const Projection<double> view = camera_rays<double>({.eye = -direction}, {1, 1});
    const glm::dmat3 axes(glm::normalize(view.right), glm::normalize(view.down), view.forward);
    const glm::dvec2 slope =
        std::tan(glm::radians(fov_degrees.value_or(0)) / 2) / kMargin * glm::dvec2(aspect, 1);

    // Each edge of the image is a plane that is pushed in until it touches a point.
    glm::dvec2 least(INFINITY);
    glm::dvec2 most(-INFINITY);
    for (const glm::dvec3 point : outline_of(scene, turns)) {
        const glm::dvec3 seen = point * axes;
        least = glm::min(least, glm::dvec2(seen) + slope * seen.z);
        most = glm::max(most, glm::dvec2(seen) - slope * seen.z);
    }
    const glm::dvec2 middle = turns ? glm::dvec2(0) : (least + most) / 2.0;
    const glm::dvec2 half = glm::max(most - middle, middle - least);
    const glm::dvec3 size = glm::max(scene.tree.size(), 1);
    const glm::dvec3 target = size / 2.0 + axes * glm::dvec3(middle, 0);
    const double distance =
        fov_degrees ? std::max({half.x / slope.x, half.y / slope.y, 1.0}) : 1.5 * glm::length(size);
    Camera camera{.eye = target - view.forward * distance, .target = target};
    if (fov_degrees) camera.fov_degrees = *fov_degrees;
    if (!fov_degrees) camera.ortho_height = 2 * kMargin * std::max(half.y, half.x / aspect);
    return camera;
}

}  // namespace voxstage
