#include "svo/build/voxelizer.hpp"

#include "svo/build/grid.hpp"
#include "svo/build/mesh_footprint.hpp"
#include "svo/build/point_cloud.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// The box of the vertices that are in use, which it also checks.
SourceBox checked_bounds(const Mesh& mesh) {
    SourceBox box;
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle.vertices) {
            if (vertex >= mesh.positions.size())
                throw failure("a face uses vertex {}, but there are only {}", vertex, mesh.positions.size());
            box.include(mesh.positions[vertex]);
        }
    }
    return box;
}

SceneData voxelize_vertices(const Mesh& mesh, const LoadOptions& options, Progress& progress) {
    if (options.solid) progress.warn("--solid has no effect on points");
    const auto read = [&](const TakePoint& take) {
        for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
            CloudPoint point{mesh.positions[i]};
            if (!mesh.colours.empty()) point.colour = mesh.colours[i];
            take(point);
        }
    };
    return voxelize_cloud(read, options, progress);
}

}  // namespace

SceneData voxelize(Mesh mesh, const LoadOptions& options, Progress& progress) {
    if (mesh.positions.empty()) throw failure("there are no triangles or points");
    if (mesh.triangles.empty()) return voxelize_vertices(mesh, options, progress);
    const Grid grid(checked_bounds(mesh), options, false);
    for (glm::dvec3& position : mesh.positions) position = grid.to_cells(position);
    require_mesh_fits(mesh, grid.size(), grid.resolution(), options, progress);
    if (mesh.rounding > grid.cell_side() / 2) {
        progress.warn(
            "the mesh is so far from the origin that floats blur it: move it closer, or save it as .ply with "
            "doubles");
    }
    SceneData scene = voxelize_triangles(mesh, grid.size(), options.solid, progress);
    scene.source_from_cells = grid.source_from_cells() * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
