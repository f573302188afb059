#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage {

static_assert(sizeof(Attribute) == 4);

/// Attributes by voxel index, in the smallest of three forms: one for all voxels (no indices and a table of
/// one), a palette (a byte per voxel), or one per voxel (no indices).
struct AttributeView {
    const Attribute* table = nullptr;
    const std::uint8_t* indices = nullptr;
    bool per_voxel = false;

    SVO_HOST_DEVICE Attribute operator[](std::uint32_t voxel) const {
        return table[indices != nullptr ? indices[voxel] : (per_voxel ? voxel : 0)];
    }
};

}  // namespace voxstage
