#pragma once

#include "svo/build/mesh.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Gives each cell that holds points their mean colour. Positions are in cells, within [0, size].
SceneData voxelize_points(const Mesh& points, glm::ivec3 size, Progress& progress);

}  // namespace voxstage
