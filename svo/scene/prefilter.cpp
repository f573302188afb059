#include "svo/scene/prefilter.hpp"

namespace voxstage {
namespace {

/// Every third of the set bits: a stride that meets each row and column of a node.
std::uint64_t every_third(std::uint64_t bits) {
    std::uint64_t kept = 0;
    for (int i = 0; bits != 0; bits &= bits - 1, ++i) {
        if (i % 3 == 0) kept |= bits & -bits;
    }
    return kept;
}

}  // namespace

void prefilter(const SceneData& scene, InnerTable<Attribute>& blended) {
    const AttributeView attributes = scene.attributes.view();
    blended.extend(scene.tree, [&](const Cursor& node, const InnerTable<Attribute>& lower) {
        const std::uint64_t exposed = exposed_children(node.mask());
        if (exposed == 0) return Attribute{};  // The root of an empty frame.
        const auto of_leaf = [&](std::uint32_t bit) { return blend_leaf(node.child(bit), attributes); };
        const auto of_node = [&](std::uint32_t bit) { return lower[node.child(bit)]; };
        // Blending leaves is nearly all of the work, and a third of a node's still hold a hundred voxels.
        return node.width() == 4 * kLeafWidth ? blend_children(every_third(exposed), of_leaf)
                                              : blend_children(exposed, of_node);
    });
}

}  // namespace voxstage
