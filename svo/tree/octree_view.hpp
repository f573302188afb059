#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

inline constexpr int kMaxDepth = 16;
inline constexpr int kMaxSide = 1 << kMaxDepth;
inline constexpr int kMaxTiers = kMaxDepth / 2;
inline constexpr std::uint32_t kNoVoxel = 0xFFFF'FFFF;

/// A node holds two octree levels, so it has 4x4x4 children.
struct Node {
    std::uint64_t mask;  // Bit x + 4y + 16z is set if that child holds any voxel.
    std::uint32_t link;  // The first child: a node's id, or in the last tier (the leaves) an attribute slot.

    friend bool operator==(const Node&, const Node&) = default;
};

/// The octree as rays see it, on the CPU or the GPU. Only the walks and this folder read its arrays.
///
/// Siblings are contiguous, in the order of their bits. Equal groups of siblings are stored once, so a node
/// may have many parents, and the arrays may hold other trees too.
struct OctreeView {
    const std::uint64_t* masks = nullptr;  // By id.
    const std::uint32_t* links = nullptr;
    glm::ivec3 size{0};  // The voxels lie in the cells [0, size).
    int depth = 0;       // The tree's side is 2^depth. At an odd depth the root uses 2x2x2 of its children.
    int tiers = 1;
    std::uint32_t root = 0;
    /// Where cell 0 lies in the root's cube. With this, an edit moves the box without moving every voxel.
    glm::ivec3 origin{0};
};

constexpr int tiers_for_depth(int depth) {
    return depth == 0 ? 1 : (depth + 1) / 2;
}

/// The bit of the child that holds `cell`, in a node whose children are 2^shift cells wide.
SVO_HOST_DEVICE std::uint32_t child_bit(glm::ivec3 cell, int shift) {
    return ((cell.x >> shift) & 3) | ((cell.y >> shift) & 3) << 2 | ((cell.z >> shift) & 3) << 4;
}

SVO_HOST_DEVICE glm::ivec3 child_offset(std::uint32_t bit) {
    return {bit & 3, (bit >> 2) & 3, bit >> 4};
}

SVO_HOST_DEVICE bool has_child(std::uint64_t mask, std::uint32_t bit) {
    return ((mask >> bit) & 1) != 0;
}

SVO_HOST_DEVICE std::uint32_t children_before(std::uint64_t mask, std::uint32_t bit) {
    return count_bits(mask & ((std::uint64_t{1} << bit) - 1));
}

/// The leaf whose cube holds `cell`, which may lie anywhere. Without voxels if there is none.
SVO_HOST_DEVICE Node find_leaf(const OctreeView& tree, glm::ivec3 cell) {
    cell = glm::uvec3(cell) + glm::uvec3(tree.origin);
    if (((cell.x | cell.y | cell.z) >> 2 * tree.tiers) != 0) return {};
    std::uint32_t index = tree.root;
    for (int shift = 2 * (tree.tiers - 1); shift > 0; shift -= 2) {
        const std::uint64_t mask = tree.masks[index];
        const std::uint32_t bit = child_bit(cell, shift);
        if (!has_child(mask, bit)) return {};
        index = tree.links[index] + children_before(mask, bit);
    }
    return {tree.masks[index], tree.links[index]};
}

/// The attribute slot of the voxel in `cell`, or kNoVoxel. The cell may lie anywhere.
SVO_HOST_DEVICE std::uint32_t find_voxel(const OctreeView& tree, glm::ivec3 cell) {
    const Node leaf = find_leaf(tree, cell);
    const std::uint32_t bit = child_bit(glm::uvec3(cell) + glm::uvec3(tree.origin), 0);
    return has_child(leaf.mask, bit) ? leaf.link + children_before(leaf.mask, bit) : kNoVoxel;
}

}  // namespace voxstage
