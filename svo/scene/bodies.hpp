#pragma once

#include "svo/scene/scene_data.hpp"
#include "svo/tree/inner_table.hpp"

namespace voxstage {

/// For each node, leaves too: the one material that fills every child that it has, or 0. A ray in water
/// crosses those children in strides, where it would otherwise ask every cell.
using Bodies = InnerTable<std::uint8_t, 0>;

void find_bodies(const SceneData& scene, Bodies& bodies);

}  // namespace voxstage
