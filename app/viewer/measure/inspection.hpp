#pragma once

#include <optional>
#include <vector>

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

/// The warp that carries a pixel's camera ray in the single kernel, walked again on the CPU.
struct WarpReplay {
    static constexpr int kLanes = 32;

    /// What a lane did in one turn of the loop. The warp runs the two phases one after the other.
    struct Turn {
        bool advanced = false;   // Past an empty box.
        bool descended = false;  // Into an occupied child.
    };

    struct Lane {
        glm::ivec2 pixel{0};
        std::vector<Turn> turns{};
        bool hit = false;
    };

    std::vector<Lane> lanes;   // Fewer than kLanes in an image's last warp.
    int chosen = 0;            // The pixel's own.
    std::vector<Turn> issued;  // The phases that any lane was in, and so the whole warp spent time on.
};

/// The rays go through the pixels' centres.
WarpReplay replay_warp(const SceneData& scene, const RenderSettings& settings, glm::ivec2 pixel);

}  // namespace voxstage::viewer
