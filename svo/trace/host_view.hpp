#pragma once

#include "svo/scene/scene_data.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// The scene as a walk on the host reads it.
inline TraceScene host_view(const SceneData& scene) {
    return {scene.tree.view(), scene.attributes.view()};
}

}  // namespace voxstage
