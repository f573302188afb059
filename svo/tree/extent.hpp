#pragma once

#include <span>

#include "svo/tree/arrays.hpp"
#include "svo/tree/cell_box.hpp"

namespace voxstage {

/// Moves each face of `least` outwards until no voxel of the `roots` lies beyond it, or it has reached that
/// of `most`. With the defaults, that gives the tight box. The closer the two are, the less is searched.
CellBox enclose(const NodeArrays& nodes, std::span<const Node> roots, int height, CellBox least = {},
                const CellBox& most = {glm::ivec3(0), glm::ivec3(kMaxSide)});

}  // namespace voxstage
