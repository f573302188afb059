#pragma once

#include <glm/vec3.hpp>

#include "svo/tree/octree.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage::bench {

/// Rectangles that cover the voxels' exposed faces exactly, four corners each, by greedy meshing.
/// Faces merge whatever their colours.
RawVector<glm::vec3> merged_quads(const Octree& tree);

}  // namespace voxstage::bench
