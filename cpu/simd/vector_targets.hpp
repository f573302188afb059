#pragma once

#include <vector>

#include "cpu/simd/targets.hpp"

namespace voxstage {

/// The targets with vectors that this processor can run, the best first. There may be none.
std::vector<SimdTarget> vector_targets();

}  // namespace voxstage
