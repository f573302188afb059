#pragma once

#include <cstdint>
#include <vector>

#include <glm/mat4x4.hpp>

#include "svo/tree/attribute.hpp"
#include "svo/tree/octree.hpp"
#include "voxstage/camera.hpp"

namespace voxstage {

/// Owns the arrays that AttributeView describes.
struct Attributes {
    RawVector<Attribute> table{Attribute{}};
    RawVector<std::uint8_t> indices;

    AttributeView view() const {
        return {.table = table.data(),
                .indices = indices.empty() ? nullptr : indices.data(),
                .per_voxel = indices.empty() && table.size() > 1};
    }
    std::uint64_t bytes() const { return table.size() * sizeof(Attribute) + indices.size(); }
};

/// What a public Scene holds. Right-handed, Z up, one unit per cell.
struct SceneData {
    Octree tree;
    Attributes attributes;
    std::vector<Material> materials{Material{}};  // 1 to 256; every attribute's index is among them.
    std::vector<SceneCamera> cameras;
    glm::dmat4 source_from_cells{1};  // Back to the units and axes of the file that the scene came from.
};

}  // namespace voxstage
