#pragma once

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "svo/trace/fixed_point.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// The rays from one origin whose unit directions are within `spread` of the middle one.
struct Beam {
    glm::vec3 origin;
    glm::vec3 direction;
    float spread;
};

namespace detail {

/// Moves the bit of each child c to c ^ `flip`, which mirrors the node on the axes that `flip` has set.
SVO_HOST_DEVICE std::uint64_t mirror_children(std::uint64_t mask, std::uint32_t flip) {
    std::uint64_t lower_halves = 0xFFFF'FFFF;
    for (std::uint32_t width = 32; width > 0; width /= 2) {
        if ((flip & width) != 0) mask = (mask & lower_halves) << width | ((mask >> width) & lower_halves);
        lower_halves ^= lower_halves << (width / 2);
    }
    return mask;
}

}  // namespace detail

/// A distance within which no ray of the beam meets a voxel: infinite if none ever does. After Laine and
/// Karras (2010), but as a search, so that no voxel is too small to be noticed.
///
/// A node grown by the beam's width is met by the middle ray if the node itself is met by any. The search
/// goes down into such nodes, near ones first, and stops at those that are narrower than the beam.
SVO_HOST_DEVICE float clear_distance(const OctreeView& tree, const Beam& beam) {
    struct Visit {
        std::uint64_t mask;
        std::uint64_t unseen;  // Mirrored, so that the lowest bit is a near child.
        std::uint32_t link;
        glm::vec3 corner;  // From the beam's origin.
    };
    constexpr float kRounding = 0x1p-16F;  // Of a distance: more than floats and the walk can be out by.
    constexpr float kTiny = 1e-20F;

    glm::vec3 inverse;
    for (int a = 0; a < 3; ++a)
        inverse[a] = 1 / copysignf(fixed::max(fabsf(beam.direction[a]), kTiny), beam.direction[a]);
    const std::uint32_t flip = child_bit(glm::ivec3(glm::lessThan(inverse, glm::vec3(0))) * 3, 0);
    const auto visit = [&](std::uint32_t node, glm::vec3 corner) {
        return Visit{tree.masks[node], detail::mirror_children(tree.masks[node], flip), tree.links[node],
                     corner};
    };

    Visit stack[kMaxTiers];
    stack[0] = visit(tree.root, -beam.origin - glm::vec3(tree.origin));
    const float blur = static_cast<float>(1 << tree.depth) * kRounding;
    float clear = kInfinity;
    for (int tier = 0; tier >= 0;) {
        Visit& node = stack[tier];
        if (node.unseen == 0) {
            --tier;
            continue;
        }
        const std::uint64_t others = node.unseen & (node.unseen - 1);
        const std::uint32_t child = count_bits((node.unseen ^ others) - 1) ^ flip;
        node.unseen = others;

        const auto width = static_cast<float>(1 << 2 * (tree.tiers - 1 - tier));
        const glm::vec3 corner = node.corner + glm::vec3(child_offset(child)) * width;
        const float margin = (beam.spread + kRounding) * (glm::length(corner + width / 2) + width) + blur;
        float enters = 0;
        float leaves = clear;
        for (int a = 0; a < 3; ++a) {
            const float low = (corner[a] - margin) * inverse[a];
            const float high = (corner[a] + width + margin) * inverse[a];
            enters = fixed::max(enters, fixed::min(low, high));
            leaves = fixed::min(leaves, fixed::max(low, high));
        }
        if (enters >= leaves) continue;
        if (tier + 1 == tree.tiers || width <= margin) {
            clear = enters;
        } else {
            stack[++tier] = visit(node.link + children_before(node.mask, child), corner);
        }
    }
    return clear;
}

}  // namespace voxstage
