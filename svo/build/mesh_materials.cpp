#include "svo/build/mesh_materials.hpp"

#include <algorithm>
#include <tuple>

namespace voxstage {
namespace {

/// What a surface does not cover lets all light through.
Material covering(Material material, float share) {
    if (share == 1) return material;
    const float clear = material.kind == MaterialKind::glass ? material.weight : 0;
    material.kind = MaterialKind::glass;
    material.weight = 1 - share * (1 - clear);
    return material;
}

}  // namespace

MeshMaterials::MeshMaterials(const Mesh& mesh, float glass_thickness, Progress& progress) {
    const bool faint_vertices =
        std::ranges::any_of(mesh.colours, [](Rgba colour) { return colour.a < kOpaqueAlpha; });
    const auto faint = [](const TextureMap& map) { return map.texture && map.texture->translucent(); };
    for (const MeshSurface& surface : mesh.surfaces) {
        Material material = surface.material;
        if (material.kind == MaterialKind::glass) material.density = 1 / glass_thickness;
        const auto number_at = [&](int step) {
            return number(covering(material, static_cast<float>(step) / kSteps));
        };
        const int most =
            surface.blends ? opacity_step(static_cast<int>(std::lround(surface.colour.a))) : kSteps;
        auto& numbers = surfaces_.emplace_back();
        numbers.fill(number_at(most));
        const bool varies =
            surface.blends && (faint_vertices || faint(surface.colour_map) || faint(surface.opacity_map));
        for (int step = 0; varies && step < most; ++step) numbers[step] = number_at(step);
    }
    if (crowded_) progress.warn("there are over 256 kinds of glass and glow, so some take the nearest other");
}

std::uint8_t MeshMaterials::number(const Material& material) {
    if (std::ranges::find(table_, material) == table_.end()) {
        crowded_ = table_.size() == 256;
        if (!crowded_) table_.push_back(material);
    }
    const auto distance = [&](const Material& other) {
        return std::tuple(other != material, other.kind != material.kind,
                          std::abs(other.emission - material.emission),
                          std::abs(other.weight - material.weight));
    };
    return static_cast<std::uint8_t>(std::ranges::min_element(table_, {}, distance) - table_.begin());
}

}  // namespace voxstage
