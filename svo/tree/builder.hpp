#pragma once

#include <span>

#include "svo/tree/scene.hpp"
#include "svo/util/progress.hpp"

namespace voxstage {

struct Voxel {
    glm::ivec3 cell;
    Attribute attribute;
};

/// Builds a scene from voxels anywhere in space, moving their tight box to the origin and recording that move
/// in `source_from_cells`. Of voxels that share a cell, the last wins. The caller sets the materials.
Scene build_scene(std::span<const Voxel> voxels, Progress& progress);

}  // namespace voxstage
