#pragma once

#include "gpu/build/device_attributes.cuh"
#include "svo/scene/scene_data.hpp"

namespace voxstage {

/// A number that sorts cells as the tree does: their child bits from the root down, six for each tier.
SVO_HOST_DEVICE std::uint64_t tree_key(glm::ivec3 cell, int tiers) {
    std::uint64_t key = 0;
    for (int tier = 0; tier < tiers; ++tier) key |= std::uint64_t{child_bit(cell, 2 * tier)} << 6 * tier;
    return key;
}

/// The voxels, or the nodes of one height, in the order of their keys. No key comes twice.
template <class Item>
struct SortedTier {
    DeviceArray<std::uint64_t> keys;
    DeviceArray<Item> items;
};

/// Where each run of sorted keys begins that are equal above their lowest `bits`, and where the last ends.
DeviceArray<std::uint32_t> find_runs(const DeviceWork& device, const DeviceArray<std::uint64_t>& keys,
                                     int bits);

/// Makes a tier at a time from the leaves up, sharing what Store shares, and brings the result to the host.
/// There is a voxel at least, and `size` is their tight box.
SceneData build_tree(const DeviceWork& device, SortedTier<PackedValue> voxels, glm::ivec3 size);

}  // namespace voxstage
