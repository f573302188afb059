#include "svo/build/voxelizer.hpp"

#include <algorithm>
#include <cfloat>

#include "svo/build/mesh_footprint.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

double largest(glm::dvec3 v) {
    return std::max({v.x, v.y, v.z});
}

struct MeshBox {
    glm::dvec3 low{DBL_MAX};
    glm::dvec3 high{-DBL_MAX};

    glm::dvec3 extent() const { return high - low; }
};

/// Depth cameras write NaN or infinity where they saw nothing.
void drop_missing_points(Mesh& points, Progress& progress) {
    const std::size_t count = points.positions.size();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec3 p = points.positions[i];
        if (!std::isfinite(p.x) || !std::isfinite(p.y) || !std::isfinite(p.z)) continue;
        if (!points.colours.empty()) points.colours[kept] = points.colours[i];
        points.positions[kept++] = p;
    }
    if (kept == count) return;
    if (kept == 0) throw failure("every point has a coordinate that is infinite or not a number");
    progress.warn(
        fmt::format("left out: {} of {} points, whose coordinates are NaN or infinite", count - kept, count));
    points.positions.resize(kept);
    if (!points.colours.empty()) points.colours.resize(kept);
}

/// The box of the vertices that are in use, which it also checks.
MeshBox checked_bounds(const Mesh& mesh) {
    constexpr double kFarthest = 1e100;  // Its cube still fits in a double.
    MeshBox box;
    const auto add = [&](std::size_t vertex) {
        const glm::dvec3 p = mesh.positions[vertex];
        if (!(std::abs(p.x) + std::abs(p.y) + std::abs(p.z) < kFarthest)) {
            throw failure("a vertex has a coordinate that is infinite or not a number");
        }
        box = {glm::min(box.low, p), glm::max(box.high, p)};
    };
    if (mesh.positions.empty()) throw failure("there are no triangles or points");
    for (const Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t vertex : triangle.vertices) {
            if (vertex >= mesh.positions.size()) {
                throw failure("a face uses vertex {}, but there are only {}", vertex, mesh.positions.size());
            }
            add(vertex);
        }
    }
    for (std::size_t point = 0; mesh.triangles.empty() && point < mesh.positions.size(); ++point) add(point);
    return box;
}

}  // namespace

SceneData voxelize(Mesh mesh, const LoadOptions& options, Progress& progress) {
    if (options.voxel_size && !(*options.voxel_size > 0 && std::isfinite(*options.voxel_size))) {
        throw wrong_call("--voxel-size must be above 0");
    }
    glm::dmat4 source_from_z_up(1);
    if (options.up == UpAxis::y) {
        for (glm::dvec3& p : mesh.positions) p = {p.x, -p.z, p.y};
        source_from_z_up = {{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
    }
    const bool points = mesh.triangles.empty();
    if (points) drop_missing_points(mesh, progress);
    MeshBox box = checked_bounds(mesh);
    const double longest = largest(box.extent());
    const double cell =
        options.voxel_size.value_or(longest > 1e-100 ? longest / std::max(options.resolution, 1) : 1);
    // Points on a lattice of the cell's size then fall in the middle of cells, safe from rounding.
    if (points && options.voxel_size) box = {box.low - cell / 2, box.high + cell / 4};

    // A side that a file's floats make a hair too long should not begin another layer of cells.
    constexpr double kFloatError = 2e-7;
    const glm::dvec3 size = glm::max(glm::ceil(box.extent() / cell * (1 - kFloatError)), 1.0);
    const double resolution = options.voxel_size ? largest(size) : options.resolution;
    for (glm::dvec3& p : mesh.positions) p = glm::clamp((p - box.low) / cell, glm::dvec3(0), size);
    require_mesh_fits(mesh, size, resolution, options, progress);
    if (mesh.rounding > cell / 2) {
        progress.warn(
            "the mesh is so far from the origin that floats blur it: move it closer, or save it as .ply with "
            "doubles");
    }
    if (points && options.solid) progress.warn("--solid has no effect on points");
    SceneData scene = points ? voxelize_points(mesh, size, progress)
                             : voxelize_triangles(mesh, size, options.solid, progress);

    glm::dmat4 z_up_from_grid(cell);
    z_up_from_grid[3] = glm::dvec4(box.low, 1);
    scene.source_from_cells = source_from_z_up * z_up_from_grid * scene.source_from_cells;
    return scene;
}

}  // namespace voxstage
