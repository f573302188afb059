#include "svo/build/voxelizer.hpp"

#include <algorithm>
#include <cfloat>

#include "svo/build/footprint.hpp"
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

int attribute_bytes(const Mesh& mesh) {
    const auto textured = [](const MeshSurface& surface) { return surface.colour_map.texture != nullptr; };
    if (!mesh.colours.empty() || !mesh.triangle_colours.empty() ||
        std::ranges::any_of(mesh.surfaces, textured))
        return 4;
    const MeshSurface& first = mesh.surfaces[mesh.triangles.empty() ? 0 : mesh.triangles[0].surface];
    const auto differs = [&](const Triangle& triangle) {
        const MeshSurface& surface = mesh.surfaces[triangle.surface];
        return surface.colour != first.colour || surface.material != first.material;
    };
    return std::any_of(mesh.triangles.begin(), mesh.triangles.end(), differs) ? 1 : 0;
}

void require_triangles_fit(const Mesh& mesh, const MeshBox& box, double resolution,
                           const LoadOptions& options) {
    // A large triangle touches as many cells as its three projections cover. The longest side counts as 1.
    const double unit = std::max(largest(box.extent()), DBL_MIN);
    const glm::dvec3 centre = (box.low + box.high) / 2.0;
    double shadows = 0;
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) { return (mesh.positions[triangle.vertices[i]] - centre) / unit; };
        const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        shadows += (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z)) / 2;
        volume += glm::dot(corner(0), normal) / 6;
    }
    const int bytes = attribute_bytes(mesh);
    const auto estimate = [&](double side) {
        const glm::dvec3 size = box.extent() / unit * side + 1.0;
        const double cells = size.x * size.y * size.z;
        const double inside = options.solid ? std::abs(volume) * side * side * side : 0;
        return sheet_footprint(std::min(shadows * side * side, cells), bytes) +
               solid_footprint(std::min(inside, cells), bytes);
    };
    require_fit(resolution, estimate, options.gpu_memory);
}

void require_points_fit(const Mesh& mesh, double resolution, const LoadOptions& options) {
    const auto points = static_cast<double>(mesh.positions.size());
    const int bytes = attribute_bytes(mesh);
    const auto estimate = [&](double side) {
        // Scans are sheets, but where cells are finer than the scan, each point has nodes to itself.
        double nodes = 0;
        for (int shift = 2; shift <= kMaxDepth; shift += 2)
            nodes += std::min(points, std::ldexp(side * side, 1 - 2 * shift));
        const double voxels = std::min(points, side * side * side);
        return Footprint{.voxels = voxels, .bytes = voxels * bytes + nodes * kNodeBytes};
    };
    require_fit(resolution, estimate, options.gpu_memory);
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
    if (points) {
        require_points_fit(mesh, resolution, options);
    } else {
        require_triangles_fit(mesh, box, resolution, options);
    }

    for (glm::dvec3& p : mesh.positions) p = glm::clamp((p - box.low) / cell, glm::dvec3(0), size);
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
