#include "svo/scene/bodies.hpp"

namespace voxstage {

void find_bodies(const SceneData& scene, Bodies& bodies) {
    const AttributeView attributes = scene.attributes.view();
    bodies.extend(scene.tree, [&](const Cursor& node, const Bodies& lower) -> std::uint8_t {
        if (node.mask() != kAllChildren) return 0;
        const auto of_child = [&](std::uint32_t bit) {
            return node.is_leaf() ? attributes[node.first_slot() + bit].material : lower[node.child(bit)];
        };
        const std::uint8_t material = of_child(0);
        for (std::uint32_t bit = 1; bit < 64 && material != 0; ++bit) {
            if (of_child(bit) != material) return 0;
        }
        return material;
    });
}

}  // namespace voxstage
