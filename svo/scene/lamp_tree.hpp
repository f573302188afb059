#pragma once

#include <memory>
#include <vector>

#include "svo/scene/glow_survey.hpp"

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
    std::uint32_t link;  // first_child() << 6 | faces().

    /// The second follows it. 0 in a leaf, which is full of glowing voxels.
    SVO_HOST_DEVICE std::uint32_t first_child() const { return link >> 6; }
    /// Those through which any of its voxels shines.
    SVO_HOST_DEVICE std::uint32_t faces() const { return link & 63; }
};
static_assert(sizeof(LampNode) == 32);

/// The tree in which the path tracer looks for lamps to aim shadow rays at. The root comes first, and it is
/// empty if nothing glows. If over two million glowing voxels have an open face, the dimmest materials are
/// left out: bounce rays find so large a light by themselves.
using LampTree = std::vector<LampNode>;

/// Serves the versions and frames of a scene that share their arrays.
class LampFinder {
public:
    /// It returns the last tree again if no lamp has changed, which is so after most edits.
    std::shared_ptr<const LampTree> find(const SceneData& scene);

private:
    InnerTable<Glow> glow_;
    SceneData last_scene_;
    std::shared_ptr<const LampTree> last_tree_;
};

}  // namespace voxstage
