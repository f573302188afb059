#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "svo/io/core/layout.hpp"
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

/// Gives the voxels of that colour the material. False if there are none. Throws Error past 256 materials.
bool give_material(SceneData& scene, Attribute colour, const Material& material);

/// These return what a file claims, or throw Error if it is past kMaxSide or kMaxCoordinate.
glm::ivec3 checked_size(glm::dvec3 size);
glm::ivec3 checked_position(glm::dvec3 position);

inline glm::ivec3 z_up_cell(glm::ivec3 cell, UpAxis up) {
    return up == UpAxis::y ? glm::ivec3(cell.x, -1 - cell.z, cell.y) : cell;
}

/// From Z up back to a file's axes.
inline glm::dmat4 source_axes(UpAxis up) {
    return up == UpAxis::y ? glm::dmat4{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}
                           : glm::dmat4(1);
}

/// Between a file's cells and the scene's.
struct FileAxes {
    UpAxis up;
    glm::ivec3 origin{0};  // The Z-up cell that becomes the scene's zero.

    CellBox to_scene(const CellBox& box) const;
    CellBox to_file(const CellBox& box) const;
};

/// One region of the scene, in the file's coordinates. What is drawn outside it is left out.
class Canvas {
public:
    Canvas(Region& region, FileAxes axes) : region_(region), axes_(axes) {}

    CellBox box() const { return axes_.to_file({region_.low(), region_.high()}); }

    void set(glm::ivec3 cell, Attribute attribute) {
        cell = z_up_cell(cell, axes_.up) - axes_.origin;
        if (region_.contains(cell)) region_.set(cell, attribute);
    }
    void set_labelled(glm::ivec3 cell, VoxelValue value) {
        cell = z_up_cell(cell, axes_.up) - axes_.origin;
        if (region_.contains(cell)) region_.set_labelled(cell, value);
    }
    void fill(const CellBox& box, Attribute attribute);

private:
    Region& region_;
    FileAxes axes_;
};

/// Called on any thread, at most once for each region that the part reaches, and never for a solid.
using DrawPart = std::function<void(const FilePart& part, Canvas& canvas)>;

struct PartShapes {
    DrawPart draw;
    Layout::Survey survey{};  // For a file that uses a shape many times, and so can ask for endless work.
};

/// Some equal frames in a row.
struct PartFrames {
    std::vector<FilePart> parts;
    std::size_t count = 1;
};

/// Builds a scene from a file's parts. Later parts cover earlier ones. If the boxes are not tight, all voxels
/// are drawn a second time, those of solids too; so in an animation they must be.
SceneData import_frames(std::vector<PartFrames> frames, const PartShapes& shapes, const LoadOptions& options,
                        Progress& progress);
SceneData import_parts(std::vector<FilePart> parts, const DrawPart& draw, const LoadOptions& options,
                       Progress& progress);

/// The same for parts that are all different, given the box that each stays within.
SceneData import_parts(std::span<const CellBox> boxes, const std::function<void(std::size_t, Canvas&)>& draw,
                       const LoadOptions& options, Progress& progress);

SceneData import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress);

}  // namespace voxstage
