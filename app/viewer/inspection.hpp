#pragma once

#include <optional>

#include "svo/render/settings.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage::viewer {

struct PickedVoxel {
    Surface<float> surface;
    Attribute attribute;
    Material material;
};

/// What the centre of a pixel sees.
std::optional<PickedVoxel> pick(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel);

/// A pixel that the user has clicked.
struct Inspection {
    RenderSettings settings;  // At that time.
    glm::ivec2 pixel{0};
    std::optional<PickedVoxel> voxel{};
};

Inspection inspect(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel);

}  // namespace voxstage::viewer
