#pragma once

#include "gpu/build/device_work.cuh"
#include "svo/tree/arrays.hpp"

namespace voxstage {

/// A VoxelValue as one number, which atomics can handle.
using PackedValue = unsigned long long;

SVO_HOST_DEVICE std::uint32_t packed(Attribute attribute) {
    return attribute.r | attribute.g << 8 | attribute.b << 16 | std::uint32_t{attribute.material} << 24;
}
SVO_HOST_DEVICE PackedValue packed(std::uint32_t attribute, Label label) {
    return PackedValue{label} << 32 | attribute;
}
SVO_HOST_DEVICE VoxelValue unpacked(PackedValue value) {
    const auto byte = [&](int number) { return static_cast<std::uint8_t>(value >> 8 * number); };
    return {{byte(0), byte(1), byte(2), byte(3)}, static_cast<Label>(value >> 32)};
}

/// The values of all slots, in the smallest form that holds them.
Attributes download_attributes(const DeviceWork& device, const DeviceArray<PackedValue>& slots);

}  // namespace voxstage
