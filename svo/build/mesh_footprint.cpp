#include "svo/build/mesh_footprint.hpp"

#include <algorithm>

#include "svo/build/footprint.hpp"
#include "svo/build/region.hpp"
#include "svo/build/voxelizer.hpp"

namespace voxstage {
namespace {

int attribute_bytes(const Mesh& mesh) {
    const auto textured = [](const MeshSurface& surface) { return surface.colour_map.texture != nullptr; };
    if (!mesh.colours.empty() || !mesh.triangle_colours.empty() ||
        std::ranges::any_of(mesh.surfaces, textured))
        return 4;
    const MeshSurface& first = mesh.surfaces[mesh.triangles[0].surface];
    const auto differs = [&](const Triangle& triangle) {
        const MeshSurface& surface = mesh.surfaces[triangle.surface];
        return surface.colour != first.colour || surface.material != first.material;
    };
    return std::any_of(mesh.triangles.begin(), mesh.triangles.end(), differs) ? 1 : 0;
}

/// What a surface of triangles takes if it does not share at all, as an organic one does not.
Estimate estimate_triangles(const Mesh& mesh, glm::dvec3 size, double resolution, bool solid) {
    // A large triangle touches as many cells as its three projections cover. The longest side counts as 1.
    double shadows = 0;
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) {
            return (mesh.positions[triangle.vertices[i]] - size / 2.0) / resolution;
        };
        const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        shadows += (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z)) / 2;
        volume += glm::dot(corner(0), normal) / 6;
    }
    return [=, bytes = attribute_bytes(mesh)](double side) {
        const glm::dvec3 box = size / resolution * side + 1.0;
        const double cells = box.x * box.y * box.z;
        const double voxels = std::min(shadows * side * side, cells);
        // A sheet puts about 16 cells in a leaf, and 16 leaves under a parent.
        Footprint sheet{.bytes = voxels * (kNodeBytes / 15 + bytes),
                        .regions = voxels / kRegionSide / kRegionSide};
        if (!solid) return sheet;
        constexpr double kSolidPerSheet = 2.7;   // The nodes along the surface have full siblings.
        constexpr double kBytesPerCrossing = 3;  // See Interior.
        const double inside = std::min(std::abs(volume) * side * side * side, cells);
        return Footprint{.bytes = sheet.bytes * kSolidPerSheet,
                         .regions = sheet.regions + inside / std::pow(kRegionSide, 3),
                         .scratch = shadows * side * side * kBytesPerCrossing};
    };
}

double geometry_bytes_at(const Mesh& mesh, glm::dvec3 size, double scale, bool solid, Progress& progress) {
    progress.report("measuring the mesh", 0);
    Mesh bare;
    for (const glm::dvec3& position : mesh.positions) bare.positions.push_back(position * scale);
    for (const Triangle& triangle : mesh.triangles) bare.triangles.push_back({triangle.vertices});
    Progress silent;
    return static_cast<double>(voxelize_triangles(bare, glm::ceil(size * scale), solid, silent).bytes());
}

/// Flat walls share so well that only a trial tells what they take. This builds the bare surface at two low
/// resolutions, and carries on the growth between them.
Estimate refined_by_trial(const Estimate& unshared, const Mesh& mesh, glm::dvec3 size, double resolution,
                          double trial_side, bool solid, Progress& progress) {
    const double larger = geometry_bytes_at(mesh, size, trial_side / resolution, solid, progress);
    const double smaller = geometry_bytes_at(mesh, size, trial_side / resolution / 4, solid, progress);
    const double power = std::clamp(std::log2(larger / smaller) / 2, 1.0, 2.0);
    // Faces of one colour each share much as their shapes do. Textures are taken not to.
    const int colour_bytes = attribute_bytes(mesh);
    const double with_colours = colour_bytes == 1 ? 2 : 1;
    const double texture_share = colour_bytes == 4 ? 4 / (4 + kNodeBytes / 15) : 0;
    return [=](double side) {
        Footprint scene = unshared(side);
        const double shared = larger * std::pow(side / trial_side, power) * with_colours;
        if (side > trial_side) scene.bytes = std::min(scene.bytes, shared + texture_share * scene.bytes);
        return scene;
    };
}

}  // namespace

void require_mesh_fits(const Mesh& mesh, glm::dvec3 size, double resolution, const LoadOptions& options,
                       Progress& progress) {
    Estimate estimate = estimate_triangles(mesh, size, resolution, options.solid);
    const double trial_side = options.solid ? 1024 : 2048;  // About half a second.
    if (resolution > trial_side && !would_fit(resolution, estimate, options.gpu_memory) &&
        would_fit(trial_side, estimate, std::nullopt)) {
        estimate = refined_by_trial(estimate, mesh, size, resolution, trial_side, options.solid, progress);
    }
    require_fit(resolution, estimate, options.gpu_memory);
}

}  // namespace voxstage
