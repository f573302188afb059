#pragma once

#include <span>

#include "svo/scene/scene_data.hpp"
#include "svo/tree/store.hpp"

namespace voxstage {

/// Moves scenes out of `store` into new arrays that hold only what they reach, shared as in a fresh build.
void repack(const Store& store, std::span<SceneData> scenes);

/// The scene in arrays of its own.
SceneData packed(SceneData scene);

/// Throws UsageError if the scene has no such frame.
SceneData showing_frame(SceneData scene, int number);

/// The scene with only the frame that it shows, in the box of them all.
SceneData still_of(SceneData scene);

}  // namespace voxstage
