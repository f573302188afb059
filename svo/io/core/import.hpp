#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "svo/build/builder.hpp"
#include "svo/io/scene_io.hpp"
#include "svo/tree/cell_box.hpp"

namespace voxstage {

// What the voxel readers share. They work in the file's own axes, and these functions turn Y-up into Z-up.

constexpr Attribute from_rgb(std::uint32_t rgb) {
    return {.r = std::uint8_t(rgb >> 16), .g = std::uint8_t(rgb >> 8), .b = std::uint8_t(rgb)};
}

/// The colour of a numbered class of voxels: the default grey for 1, then hues that lie far apart.
Attribute label_colour(std::uint64_t label);

/// The index of `material` among `materials`, to which it is added if it is new.
std::uint8_t intern_material(std::vector<Material>& materials, const Material& material);

/// These return what a file claims, or throw Error if it is past kMaxSide or kMaxCoordinate.
glm::ivec3 checked_size(glm::dvec3 size);
glm::ivec3 checked_position(glm::dvec3 position);

/// Throws Error if a scene of that many voxels, in that many 4x4x4 blocks, cannot be built in the available
/// memory.
void require_room_for_voxels(double voxels, double blocks, double bytes_per_colour);

CellBox bounds_of(std::span<const CellBox> parts);

/// Stops a small file from taking minutes to load by drawing the same cells over and over: throws Error if
/// `voxels` is far more than `bounds` can hold.
void refuse_endless_overlap(const CellBox& bounds, double voxels);

inline glm::ivec3 z_up_cell(glm::ivec3 cell, UpAxis up) {
    return up == UpAxis::y ? glm::ivec3(cell.x, -1 - cell.z, cell.y) : cell;
}

/// One region of the scene, in the file's coordinates. What is drawn outside it is left out.
class Canvas {
public:
    /// `origin` is the Z-up cell that becomes the scene's zero.
    Canvas(Region& region, UpAxis up, glm::ivec3 origin) : region_(region), up_(up), origin_(origin) {}

    CellBox box() const;

    void set(glm::ivec3 cell, Attribute attribute) {
        cell = z_up_cell(cell, up_) - origin_;
        if (region_.contains(cell)) region_.set(cell, attribute);
    }
    void fill(const CellBox& box, Attribute attribute);

private:
    Region& region_;
    UpAxis up_;
    glm::ivec3 origin_;
};

/// Builds a scene region by region from a file's parts, given the box that each stays within. Later parts
/// cover earlier ones. `draw(part, canvas)` is called on any thread, for each region that the part reaches.
SceneData import_parts(std::span<const CellBox> parts, const std::function<void(std::size_t, Canvas&)>& draw,
                       const LoadOptions& options, Progress& progress);

SceneData import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress);

}  // namespace voxstage
