#include "svo/io/import.hpp"

#include <algorithm>

namespace voxstage {
namespace {

glm::ivec3 z_up_cell(glm::ivec3 cell) {
    return {cell.x, -1 - cell.z, cell.y};
}

const glm::dmat4 kYUpFromZUp{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};

}  // namespace

std::uint8_t intern_material(std::vector<Material>& materials, const Material& material) {
    const auto index = std::find(materials.begin(), materials.end(), material) - materials.begin();
    if (index == std::ssize(materials)) materials.push_back(material);
    return static_cast<std::uint8_t>(index);
}

Scene import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress) {
    if (options.up != UpAxis::y) return build_scene(voxels, progress);
    for (Voxel& voxel : voxels) voxel.cell = z_up_cell(voxel.cell);
    Scene scene = build_scene(voxels, progress);
    scene.source_from_cells = kYUpFromZUp * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
