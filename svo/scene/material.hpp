#pragma once

#include <span>
#include <string>

#include "voxstage/voxel.hpp"

namespace voxstage {

/// What is out of range, such as "a material's weight is 2, outside 0 to 1", or nothing.
std::string find_fault(std::span<const Material> materials);

}  // namespace voxstage
