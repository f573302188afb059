#pragma once

#include <cstdint>
#include <vector>

#include "svo/io/scene_io.hpp"
#include "svo/tree/builder.hpp"

namespace voxstage {

// What the voxel readers share. They work in the file's own axes, and these functions turn Y-up into Z-up.

/// Coordinates in a file must lie within this of zero, so that sums of a few cannot overflow.
inline constexpr int kMaxCoordinate = 1 << 28;

constexpr Attribute from_rgb(std::uint32_t rgb) {
    return {.r = std::uint8_t(rgb >> 16), .g = std::uint8_t(rgb >> 8), .b = std::uint8_t(rgb)};
}

/// The index of `material` among `materials`, to which it is added if it is new.
std::uint8_t intern_material(std::vector<Material>& materials, const Material& material);

Scene import_voxels(std::vector<Voxel> voxels, const LoadOptions& options, Progress& progress);

}  // namespace voxstage
