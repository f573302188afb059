#include "app/viewer/edit/brush.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/geometric.hpp>

#include "api/internals.hpp"
#include "app/viewer/document/cell_change.hpp"
#include "app/viewer/measure/inspection.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kRadiiBetweenDabs = 0.25;  // The ridges between spheres are then under 1% of the radius.
constexpr std::array<double, 21> kRadii{0.5, 1,  1.5, 2,  3,   4,   6,   8,   12,  16,  24,
                                        32,  48, 64,  96, 128, 192, 256, 384, 512, 1024};

}  // namespace

void BrushSettings::resize(int steps) {
    const auto* from = steps > 0 ? std::ranges::upper_bound(kRadii, radius) - 1  // So as to skip none.
                                 : std::ranges::lower_bound(kRadii, radius);
    radius = kRadii[std::clamp<std::ptrdiff_t>(from - kRadii.data() + steps, 0, kRadii.size() - 1)];
}

Shape BrushSettings::shape_at(glm::dvec3 centre) const {
    if (!is_box) return Sphere{centre, radius};
    const double half = std::floor(radius) + 0.5;
    return Box{centre - half, centre + half};
}

std::optional<glm::dvec3> aim(const BrushSettings& brush, const SceneData& scene, const RenderSettings& view,
                              glm::ivec2 pixel) {
    const std::optional<PickedVoxel> voxel = pick(scene, view, pixel);
    if (!voxel) return std::nullopt;
    const glm::ivec3 step = brush.tool == Tool::fill ? voxel->surface.normal : glm::ivec3(0);
    return glm::dvec3(voxel->surface.cell + step) + 0.5;
}

Scene Dab::applied_to(const Scene& scene) const {
    const Shape shape = brush.shape_at(CellChange(source_from_cells, scene.source_from_cells())(centre));
    if (brush.tool == Tool::erase) return scene.erase(shape);
    return brush.tool == Tool::fill ? scene.fill(shape, brush.attribute)
                                    : scene.paint(shape, brush.attribute);
}

std::vector<Dab> BrushStroke::move_to(glm::ivec2 pixel, const BrushSettings& brush, const Scene& shown,
                                      const RenderSettings& view) {
    const SceneData scene = Internals::data(*start_);
    const RenderSettings start_view = CellChange(shown.source_from_cells(), scene.source_from_cells)(view);
    const glm::dvec2 from = std::exchange(pixel_, pixel).value_or(pixel);
    const glm::dvec2 way = glm::dvec2(pixel) - from;
    const int steps = static_cast<int>(std::max({std::abs(way.x), std::abs(way.y), 1.0}));

    std::vector<Dab> dabs;
    for (int step = 1; step <= steps; ++step) {
        const glm::ivec2 at = glm::round(from + way * (static_cast<double>(step) / steps));
        const std::optional<glm::dvec3> centre = aim(brush, scene, start_view, at);
        if (!centre || (last_dab_ && glm::distance(*centre, *last_dab_) < kRadiiBetweenDabs * brush.radius))
            continue;
        dabs.push_back({brush, *centre, scene.source_from_cells});
        last_dab_ = centre;
    }
    return dabs;
}

std::optional<glm::dvec3> BrushStroke::centre_at(glm::ivec2 pixel, const BrushSettings& brush,
                                                 const Scene& shown, const RenderSettings& view) const {
    const std::vector<Dab> dabs = BrushStroke(start_).move_to(pixel, brush, shown, view);
    if (dabs.empty()) return std::nullopt;
    return CellChange(dabs[0].source_from_cells, shown.source_from_cells())(dabs[0].centre);
}

}  // namespace voxstage::viewer
