#pragma once

#include "svo/build/edit/subtree_edit.hpp"
#include "svo/scene/scene_data.hpp"

// Edits of the frame that a scene shows. `store` must have begun with the scene's arrays, or have made them.
// The box follows the voxels, and the cells keep their place in source space.
namespace voxstage {

SceneData with_stroke(Store& store, const SceneData& scene, Stroke stroke, const Brush& brush,
                      Attribute attribute, Label label = 0);

/// Draws the frame that `other` shows, with its cell 0 on `cell`.
SceneData with_stamp(Store& store, const SceneData& scene, const SceneData& other, glm::ivec3 cell);

}  // namespace voxstage
