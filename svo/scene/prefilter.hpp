#pragma once

#include <cmath>

#include "svo/scene/scene_data.hpp"
#include "svo/tree/inner_table.hpp"

// Level of detail: what a whole node looks like from afar.
namespace voxstage {

/// The children that show: the top one of each column, and any with a gap beside it. Leaving out the buried
/// ones keeps a meadow green and not the colour of its soil.
SVO_HOST_DEVICE std::uint64_t exposed_children(std::uint64_t mask) {
    constexpr std::uint64_t kLowX = 0x1111'1111'1111'1111;
    constexpr std::uint64_t kLowY = 0x000F'000F'000F'000F;
    const std::uint64_t covered = mask >> 16 | mask >> 32 | mask >> 48;
    const std::uint64_t walled_in =
        (mask << 1 | kLowX) & (mask >> 1 | kLowX << 3) & (mask << 4 | kLowY) & (mask >> 4 | kLowY << 12);
    return mask & ~(covered & walled_in);
}

/// The mean colour and the commonest material of the children in the mask `chosen`. `child(bit)` gives each.
template <class Child>
SVO_HOST_DEVICE Attribute blend_children(std::uint64_t chosen, Child child) {
    glm::ivec3 squares(0);  // Close enough to linear light.
    std::uint8_t material = 0;
    int lead = 0;  // Boyer and Moore's majority vote.
    for (std::uint64_t rest = chosen; rest != 0; rest &= rest - 1) {
        const Attribute attribute = child(lowest_bit(rest));
        const glm::ivec3 colour(attribute.r, attribute.g, attribute.b);
        squares += colour * colour;
        if (lead == 0) material = attribute.material;
        lead += attribute.material == material ? 1 : -1;
    }
    const glm::vec3 mean = glm::vec3(squares) / static_cast<float>(count_bits(chosen));
    const auto root = [](float value) { return static_cast<std::uint8_t>(lrintf(sqrtf(value))); };
    return {root(mean.r), root(mean.g), root(mean.b), material};
}

/// A leaf's blended attribute. Leaves are nearly all of the nodes, so theirs are computed and not stored.
SVO_HOST_DEVICE Attribute blend_leaf(const Cursor& leaf, const AttributeView& attributes) {
    return blend_children(exposed_children(leaf.mask()),
                          [&](std::uint32_t bit) { return attributes[leaf.slot(bit)]; });
}

/// Extends `blended` to the attribute of each of the scene's nodes above the leaves.
void prefilter(const SceneData& scene, InnerTable<Attribute>& blended);

}  // namespace voxstage
