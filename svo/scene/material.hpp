#pragma once

#include <span>
#include <string>

#include "voxstage/voxel.hpp"

namespace voxstage {

/// Says what is out of range, such as "a material's weight is 2, outside 0 to 1". Empty if nothing is.
std::string find_fault(std::span<const Material> materials);

}  // namespace voxstage
