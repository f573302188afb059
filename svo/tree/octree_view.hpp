#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

inline constexpr int kMaxDepth = 16;
inline constexpr int kMaxSide = 1 << kMaxDepth;
inline constexpr int kMaxTiers = kMaxDepth / 2;
inline constexpr std::uint64_t kMaxVoxels = 0xFFFF'FFFF;
inline constexpr std::uint32_t kNoVoxel = 0xFFFF'FFFF;

/// The octree as rays see it, on the CPU or the GPU. Only the walks and Cursor read its arrays.
///
/// A node holds two octree levels, so it has 4x4x4 children. Nodes lie tier by tier, the root first, and
/// siblings are contiguous in the order of their bits:
///
///     masks[n]   bit x + 4y + 16z is set if that child holds any voxel
///     links[n]   the index of the first child: a node's, or in the last tier (the leaves) an attribute slot
struct OctreeView {
    const std::uint64_t* masks = nullptr;
    const std::uint32_t* links = nullptr;
    glm::ivec3 size{0};  // The tight box of the occupied cells is [0, size).
    int depth = 0;       // The tree's side is 2^depth. At an odd depth the root uses 2x2x2 of its children.
    int tiers = 1;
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

/// The attribute slot of the voxel in `cell`, or kNoVoxel. The cell may lie anywhere.
SVO_HOST_DEVICE std::uint32_t find_voxel(const OctreeView& tree, glm::ivec3 cell) {
    if (((cell.x | cell.y | cell.z) >> tree.depth) != 0) return kNoVoxel;
    std::uint32_t index = 0;
    for (int shift = 2 * (tree.tiers - 1); shift >= 0; shift -= 2) {
        const std::uint64_t mask = tree.masks[index];
        const std::uint32_t bit = child_bit(cell, shift);
        if (!has_child(mask, bit)) return kNoVoxel;
        index = tree.links[index] + children_before(mask, bit);
    }
    return index;
}

}  // namespace voxstage
