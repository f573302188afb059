#pragma once

#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>

#include "svo/tree/octree.hpp"
#include "voxstage/camera.hpp"

namespace voxstage {

/// What a public Scene holds. Right-handed, Z up, one unit per cell. Copies share the voxels.
struct SceneData {
    Octree tree;
    Attributes attributes;
    std::vector<Material> materials{Material{}};  // 1 to 256; every attribute's index is among them.
    std::vector<SceneCamera> cameras{};
    glm::dmat4 source_from_cells{1};  // Back to the units and axes of the file that the scene came from.
    bool is_packed = true;            // The arrays hold nothing but this scene, and nothing was appended.
    bool has_labels = false;          // The arrays may have those of other versions.

    std::uint64_t bytes() const { return tree.bytes() + attributes.bytes(); }
};

}  // namespace voxstage
