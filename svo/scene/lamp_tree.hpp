#pragma once

#include <vector>

#include "svo/scene/scene_data.hpp"
#include "svo/tree/inner_table.hpp"

namespace voxstage {

/// Bit 2a of a set of faces is the one that looks down axis a, and bit 2a + 1 the one that looks up it.
SVO_HOST_DEVICE std::uint32_t face_bit(int axis, bool up) {
    return 1U << (2 * axis + (up ? 1 : 0));
}

/// A node of a binary tree over the glowing voxels. The boxes of siblings do not overlap.
struct alignas(16) LampNode {
    glm::vec3 low;
    float power;
    glm::vec3 high;
    std::uint32_t first_child : 26;  // The second follows it. 0 in a leaf, which is one voxel.
    std::uint32_t faces : 6;         // Those through which any of its voxels shines.
};
static_assert(sizeof(LampNode) == 32);

/// What the search for lamps needs to know of a subtree to pass it by.
struct Contents {
    std::uint8_t brightest;  // Of its materials.
    bool is_full;
    bool has_glass;
    bool is_mixed;  // It has several materials.
};

/// Finds the lamps of the versions and frames of a scene that share their arrays.
class LampFinder {
public:
    /// Builds the tree in which the path tracer looks for lamps to aim shadow rays at. The root comes first,
    /// and it is empty if nothing glows. If over two million glowing voxels have an open face, the dimmest
    /// materials are left out: bounce rays find so large a light by themselves.
    std::vector<LampNode> build_tree(const SceneData& scene);

private:
    InnerTable<Contents> contents_;
    std::vector<Material> materials_;  // Those that the table is for.
};

}  // namespace voxstage
