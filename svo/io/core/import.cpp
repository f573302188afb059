#include "svo/io/core/import.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "svo/build/region_bins.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

CellBox z_up_box(const CellBox& box, UpAxis up) {
    if (up == UpAxis::z) return box;
    return {{box.low.x, -box.high.z, box.low.y}, {box.high.x, -box.low.z, box.high.y}};
}

/// Extends the scene's transform from Z-up cells, whose zero is at `origin`, to the file's.
void add_source_axes(SceneData& scene, UpAxis up, glm::ivec3 origin) {
    const glm::dmat4 y_up_from_z_up{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}};
    scene.source_from_cells[3] += glm::dvec4(origin, 0);
    if (up == UpAxis::y) scene.source_from_cells = y_up_from_z_up * scene.source_from_cells;
}

}  // namespace

Attribute label_colour(std::uint64_t label) {
    const std::uint64_t number = (label - 1) % 255;  // Few enough for a palette.
    if (number == 0) return {};
    const double hue = static_cast<double>(number) * std::numbers::phi;
    const auto channel = [&](double phase) {
        return static_cast<std::uint8_t>(145 + 90 * std::cos(2 * std::numbers::pi * (hue + phase)));
    };
    return {.r = channel(0), .g = channel(1.0 / 3), .b = channel(2.0 / 3)};
}

std::uint8_t intern_material(std::vector<Material>& materials, const Material& material) {
    const auto index = std::find(materials.begin(), materials.end(), material) - materials.begin();
    if (index == std::ssize(materials)) materials.push_back(material);
    return static_cast<std::uint8_t>(index);
}

glm::ivec3 checked_size(glm::dvec3 size) {
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] >= 0 && size[axis] <= kMaxSide && size[axis] == std::floor(size[axis])) continue;
        throw failure("{}x{}x{} cells is outside the limit of 0 to {} per axis", size.x, size.y, size.z,
                      kMaxSide);
    }
    return size;
}

glm::ivec3 checked_position(glm::dvec3 position) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(position[axis]) <= kMaxCoordinate) continue;
        throw failure("the coordinate {} is past the limit of {}", position[axis], kMaxCoordinate);
    }
    return position;
}

void require_room_for_voxels(double voxels, double blocks, double bytes_per_colour) {
    // While it builds, a scene has two copies of its masks and its colours.
    constexpr double kBytesPerBlock = 2 * sizeof(std::uint64_t) + sizeof(std::uint32_t);
    require_memory(kBytesPerBlock * blocks + 2 * bytes_per_colour * voxels,
                   fmt::format("a scene of {:.0f} voxels", voxels));
}

CellBox bounds_of(std::span<const CellBox> parts) {
    CellBox bounds;
    for (const CellBox& part : parts) bounds = part.empty() ? bounds : bounds | part;
    return bounds;
}

void refuse_endless_overlap(const CellBox& bounds, double voxels) {
    constexpr double kAlwaysQuick = 1 << 26;
    constexpr double kMaxLayers = 16;
    const double cells = bounds.volume();
    if (voxels > kAlwaysQuick && voxels > kMaxLayers * cells) {
        throw failure("the file piles {:.0f} voxels into {:.0f} cells", voxels, cells);
    }
}

CellBox Canvas::box() const {
    const glm::ivec3 low = region_.low() + origin_;
    const glm::ivec3 high = region_.high() + origin_;
    if (up_ == UpAxis::z) return {low, high};
    return {{low.x, low.z, -high.y}, {high.x, high.z, -low.y}};
}

void Canvas::fill(const CellBox& box, Attribute attribute) {
    const CellBox turned = z_up_box(box, up_);
    region_.set_box(turned.low - origin_, turned.high - origin_, attribute);
}

SceneData import_parts(std::span<const CellBox> parts, const std::function<void(std::size_t, Canvas&)>& draw,
                       const LoadOptions& options, Progress& progress) {
    const UpAxis up = options.up.value_or(UpAxis::z);
    const CellBox bounds = z_up_box(bounds_of(parts), up);
    if (bounds.empty()) return {};
    checked_size(bounds.high - bounds.low);

    const auto cells_of = [&](const CellBox& part) {
        const CellBox turned = z_up_box(part, up);
        return CellBox{turned.low - bounds.low, turned.high - bounds.low};
    };
    double entries = 0;
    for (const CellBox& part : parts) {
        if (part.empty()) continue;
        const CellBox cells = cells_of(part);
        entries +=
            CellBox{cells.low >> kRegionShift, (cells.high + (kRegionSide - 1)) >> kRegionShift}.volume();
    }
    require_memory(3 * sizeof(std::uint64_t) * entries, "sorting the file's parts");
    RegionBins bins;
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
        if (!parts[i].empty()) bins.add_box(cells_of(parts[i]).low, cells_of(parts[i]).high, i);
    }

    const auto fill = [&](std::size_t index, Region& region) {
        Canvas canvas(region, up, bounds.low);
        bins.for_each_item(index, [&](std::size_t part) { draw(part, canvas); });
    };
    SceneData scene = build_scene(bins.sort(), fill, progress);
    add_source_axes(scene, up, bounds.low);
    return scene;
}

SceneData import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress) {
    const UpAxis up = options.up.value_or(UpAxis::z);
    for (Voxel& voxel : voxels) voxel.cell = z_up_cell(voxel.cell, up);
    SceneData scene = build_scene(voxels, progress);
    add_source_axes(scene, up, glm::ivec3(0));
    return scene;
}

}  // namespace voxstage
