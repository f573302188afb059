#pragma once

#include <optional>

#include "voxstage/profile.hpp"

namespace voxstage {

/// Takes `lanes` into a mean that is weighted by instructions. It stays empty until some have been issued.
void add_lanes(std::optional<LaneUse>& mean, const LaneUse& lanes);

}  // namespace voxstage
