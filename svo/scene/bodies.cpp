#include "svo/scene/bodies.hpp"

namespace voxstage {

void find_bodies(const SceneData& scene, Bodies& bodies) {
    const AttributeView attributes = scene.attributes.view();
    bodies.extend(scene.tree, [&](const Cursor& node, const Bodies& lower) -> std::uint8_t {
        const auto of_child = [&](std::uint64_t bits) -> std::uint8_t {
            if (node.is_leaf()) return attributes[node.slot(lowest_bit(bits))].material;
            const Cursor child = node.child(lowest_bit(bits));
            return child.mask() == kAllChildren ? lower[child] : 0;
        };
        const std::uint8_t material = node.mask() != 0 ? of_child(node.mask()) : 0;
        for (std::uint64_t rest = node.mask(); rest != 0 && material != 0; rest &= rest - 1) {
            if (of_child(rest) != material) return 0;
        }
        return material;
    });
}

}  // namespace voxstage
