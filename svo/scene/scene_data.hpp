#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "svo/tree/octree.hpp"
#include "voxstage/camera.hpp"

namespace voxstage {

/// What a scene of Minecraft's blocks knows of them.
struct BlockInfo {
    int cells;                       // Along a block.
    std::vector<std::string> names;  // Of the block states, by label.
};

/// What a public Scene holds. Right-handed, Z up, one unit per cell. Copies share the voxels.
struct SceneData {
    Octree tree;
    Attributes attributes;
    std::vector<Material> materials{Material{}};  // 1 to 256; every attribute's index is among them.
    std::vector<SceneCamera> cameras{};
    glm::dmat4 source_from_cells{1};  // Back to the units and axes of the file that the scene came from.
    bool is_packed = true;            // The arrays hold nothing but this scene, and nothing was appended.
    bool has_labels = false;          // The arrays may have those of other versions.
    std::shared_ptr<const BlockInfo> blocks{};  // Null in other scenes.

    std::uint64_t bytes() const { return tree.bytes() + attributes.bytes(); }
    /// Empty if the label has none.
    std::string_view label_name(Label label) const {
        return blocks && label > 0 && label < blocks->names.size() ? std::string_view(blocks->names[label])
                                                                   : "";
    }
};

}  // namespace voxstage
