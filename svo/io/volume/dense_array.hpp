#pragma once

#include <span>

#include "svo/scene/scene_data.hpp"
#include "svo/tree/cell_box.hpp"
#include "voxstage/progress.hpp"

// Between scenes and arrays that are indexed [x][y][z], in which 0 is empty.
namespace voxstage {

/// Its source space is the array's, with a cell from each index to the next.
SceneData import_array(std::span<const Label> cells, glm::ivec3 size, bool are_labels, Progress& progress);

/// Writes the cells of `box`. A voxel is 1 in a scene without labels, and otherwise its label, or 65,535 if
/// it has none.
void read_array(const SceneData& scene, const CellBox& box, std::span<Label> cells);

}  // namespace voxstage
