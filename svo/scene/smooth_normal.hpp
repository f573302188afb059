#pragma once

#include "svo/tree/octree_view.hpp"

namespace voxstage {

/// The normal of the plane that best fits the surface around a voxel, on the side of `face`. Where no plane
/// fits better than another, as on a lone voxel, it stays near `face`. Of unit length, or 0 if `face` is.
glm::dvec3 smooth_normal(const OctreeView& tree, glm::ivec3 cell, glm::dvec3 face);

}  // namespace voxstage
