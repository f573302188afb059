#pragma once

#include "svo/scene/scene_data.hpp"
#include "svo/tree/inner_table.hpp"

namespace voxstage {

/// For each node, leaves too: the material that fills it, or 0. A ray in water crosses such a node in one
/// step, where it would otherwise ask every cell.
using Bodies = InnerTable<std::uint8_t, 0>;

void find_bodies(const SceneData& scene, Bodies& bodies);

}  // namespace voxstage
