#pragma once

#include <optional>

#include "voxstage/profile.hpp"

namespace voxstage {

/// Takes `lanes` into a mean that is weighted by instructions. It stays empty until some have been issued.
void add_lanes(std::optional<LaneUse>& mean, const LaneUse& lanes);

/// Adds to the profile's histogram of that stage.
void add_steps(FrameProfile& profile, const StepHistogram& histogram);

}  // namespace voxstage
