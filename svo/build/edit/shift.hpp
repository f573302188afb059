#pragma once

#include "svo/tree/store.hpp"

namespace voxstage {

/// Moves the voxels under a root of kTopHeight by `step`. They must stay in its cube. Subtrees whose width
/// divides the step are kept as they are; smaller ones are cut anew, once for each distinct neighbourhood.
Node shifted(Store& store, Node root, glm::ivec3 step);

}  // namespace voxstage
