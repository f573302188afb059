#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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

/// The render settings that a .vox file came with, in our units. Colours are sRGB. It is all floats, and a
/// .svo holds them in this order.
struct StoredLook {
    glm::vec3 sun_direction{0, 0, 1};
    glm::vec3 sun_colour{1};
    float sun_strength = 1;
    float sun_size_degrees = 3;
    glm::vec3 sky_colour{1};
    float sky_strength = 1;
    float has_even_sky = 0;
    glm::vec3 ground_colour{0.3F};
    float has_ground = 0;
    glm::vec3 background_colour{0};
    float has_background = 0;
    glm::vec3 fog_colour{1};
    float fog_depth = 0;
    float edges = 0;
    float bloom = 0;
    float exposure = 0;
    float is_filmic = 0;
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
    std::optional<StoredLook> look{};

    std::uint64_t bytes() const { return tree.bytes() + attributes.bytes(); }
    /// Empty if the label has none.
    std::string_view label_name(Label label) const {
        return blocks && label > 0 && label < blocks->names.size() ? std::string_view(blocks->names[label])
                                                                   : "";
    }
};

}  // namespace voxstage
