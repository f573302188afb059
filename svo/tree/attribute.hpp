#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage {

static_assert(sizeof(Attribute) == 4);

/// All that a voxel holds.
struct VoxelValue {
    Attribute attribute{};
    Label label = 0;

    friend bool operator==(VoxelValue, VoxelValue) = default;
};

/// The voxels' attributes, by the slots that the tree gives, in the smallest of three forms: one for all (no
/// indices and a table of one), a palette (a byte per slot), or one per slot (no indices).
struct AttributeView {
    const Attribute* table = nullptr;
    const std::uint8_t* indices = nullptr;
    bool per_voxel = false;

    /// The slot's place in the table.
    SVO_HOST_DEVICE std::uint32_t entry(std::uint32_t slot) const {
        return indices != nullptr ? indices[slot] : (per_voxel ? slot : 0);
    }
    SVO_HOST_DEVICE Attribute operator[](std::uint32_t slot) const { return table[entry(slot)]; }
};

}  // namespace voxstage
