#include <optional>
#include <unordered_set>

#include "svo/build/builder.hpp"
#include "svo/build/interior.hpp"
#include "svo/build/mesh_materials.hpp"
#include "svo/build/painter.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/build/voxelizer.hpp"

namespace voxstage {
namespace {

void load_textures(const Mesh& mesh, Progress& progress) {
    for (std::size_t triangle = 0; triangle < mesh.triangle_uvs.size(); ++triangle) {
        if (triangle % 4096 == 0) progress.report("reading textures", 0);
        Painter(mesh, triangle).request_texels();
    }
    std::vector<Texture*> textures;
    std::unordered_set<Texture*> listed{nullptr};
    for (const MeshSurface& surface : mesh.surfaces) {
        for (Texture* texture : {surface.colour_map.texture.get(), surface.opacity_map.texture.get()}) {
            if (listed.insert(texture).second) textures.push_back(texture);
        }
    }
    Texture::load(textures, progress);
}

void draw_triangle(const Mesh& mesh, const MeshMaterials& materials, std::size_t index, glm::ivec3 size,
                   Region& region) {
    const Triangle& triangle = mesh.triangles[index];
    const Corners corners = corners_of(mesh, triangle);
    const Painter painter(mesh, index);
    if (!painter.uniform()) {
        for_each_touched_cell(corners, size, region.low(), region.high(), [&](glm::ivec3 cell) {
            const glm::dvec3 centre = glm::dvec3(cell) + 0.5;
            if (region.has(cell) && !painter.covers(centre)) return;  // Or every edge would show as a seam.
            if (const auto colour = painter.at(centre))
                region.set(cell, materials.attribute(triangle, *colour));
        });
    } else if (const auto colour = painter.at(corners[0])) {
        for_each_touched_cell(corners, size, region.low(), region.high(),
                              [&region, same = materials.attribute(triangle, *colour)](glm::ivec3 cell) {
                                  region.set(cell, same);
                              });
    }
}

/// Finds the regions that each triangle touches, by voxelizing with cells as large as regions.
RegionBins bin_triangles(const Mesh& mesh, glm::ivec3 size, Progress& progress) {
    const glm::ivec3 regions = (size + (kRegionSide - 1)) / kRegionSide;
    RegionBins bins;
    for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index) {
        if (index % 4096 == 0)
            progress.report("sorting triangles", index / static_cast<double>(mesh.triangles.size()));
        Corners corners = corners_of(mesh, mesh.triangles[index]);
        for (glm::dvec3& corner : corners) corner /= kRegionSide;
        for_each_touched_cell(corners, regions, glm::ivec3(0), regions,
                              [&](glm::ivec3 region) { bins.add(region, index); });
    }
    return bins;
}

}  // namespace

SceneData voxelize_triangles(const Mesh& mesh, glm::ivec3 size, bool solid, Progress& progress) {
    constexpr std::uint32_t kNoTriangle = UINT32_MAX;
    load_textures(mesh, progress);
    // A pane is a cell or two thick, and a solid body perhaps a quarter of the scene.
    const float glass_thickness =
        std::max(solid ? static_cast<float>(std::max({size.x, size.y, size.z})) / 4 : 0, 1.5F);
    const MeshMaterials materials(mesh, glass_thickness, progress);
    RegionBins bins = bin_triangles(mesh, size, progress);
    const Triangle& first = mesh.triangles.front();
    const auto first_colour = Painter(mesh, 0).at(corners_of(mesh, first)[0]);
    const Attribute filling = first_colour ? materials.attribute(first, *first_colour) : Attribute{};

    std::optional<Interior> interior;
    std::vector<SolidCube> solids;
    if (solid) {
        const auto is_glass = [](const Material& material) { return material.kind == MaterialKind::glass; };
        if (!is_glass(materials.table()[filling.material]) &&
            std::ranges::any_of(materials.table(), is_glass))
            progress.warn(
                "--solid fills all parts like the first face, so those of glass get an opaque core");
        interior.emplace(mesh, size, progress);
        const std::vector<glm::ivec3> surface = RegionBins(bins).sort();
        interior->for_each_region([&](glm::ivec3 region, bool is_full) {
            if (is_full && !std::ranges::binary_search(surface, region_key(region), {}, region_key)) {
                solids.push_back({region * kRegionSide, kRegionSide, filling});
            } else {
                bins.add(region, kNoTriangle);
            }
        });
    }

    const auto fill = [&](std::size_t index, Region& region) {
        bins.for_each_item(index, [&](std::uint32_t triangle) {
            if (triangle != kNoTriangle) draw_triangle(mesh, materials, triangle, size, region);
        });
        if (interior) interior->draw(filling, region);
    };
    SceneData scene = build_scene({bins.sort(), fill, solids}, progress);
    scene.materials = materials.table();
    if (scene.tree.voxel_count() == 0)
        progress.warn("every face is fully transparent, so the scene is empty");
    return scene;
}

}  // namespace voxstage
