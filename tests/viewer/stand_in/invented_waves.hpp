#pragma once

#include "voxstage/profile.hpp"

namespace voxstage {

/// Appends rows like a GPU's to `profile`, for the stages that the CPU ran in `real` and over the same time.
/// Every stage has two passes, with 80% and 30% of the lanes active, and 70% over both.
void invent_waves(const FrameProfile& real, FrameProfile& profile);

}  // namespace voxstage
