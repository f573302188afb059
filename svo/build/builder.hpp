#pragma once

#include <functional>
#include <span>
#include <vector>

#include "svo/build/region.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Draws what the region holds. `index` is the region's place in the list that the builder was given.
using FillRegion = std::function<void(std::size_t index, Region& region)>;

/// Builds a scene region by region, on all threads. `regions` lists once each, in any order, those that may
/// hold voxels, as cell / kRegionSide for cells in [0, kMaxSide). The voxels' tight box is then moved to the
/// origin, which costs a second pass unless it is there, and `source_from_cells` records that move. Memory
/// peaks at about twice the finished scene. The caller sets the materials.
SceneData build_scene(std::span<const glm::ivec3> regions, const FillRegion& fill, Progress& progress);

/// Every region that the cells [0, size) reach.
std::vector<glm::ivec3> regions_in_box(glm::ivec3 size);

/// Builds a scene from voxels anywhere in space, moving their tight box to the origin and recording that move
/// in `source_from_cells`. Of voxels that share a cell, the last wins. The caller sets the materials.
SceneData build_scene(std::span<const Voxel> voxels, Progress& progress);

}  // namespace voxstage
