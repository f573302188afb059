#pragma once

#include <span>
#include <string>

#include "voxstage/voxel.hpp"

namespace voxstage {

/// Says what is out of range, such as "a material's weight is 2, outside 0 to 1". Empty if nothing is.
std::string find_fault(std::span<const Material> materials);

/// Throws UsageError for a voxel whose material is not among the `count` that there are.
[[noreturn]] void refuse_material(const Voxel& voxel, std::size_t count);

}  // namespace voxstage
