#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// What tracing one ray took.
struct RayStats {
    std::uint16_t steps = 0;
    std::uint8_t pass = 0;        // The pass it ended in.
    std::uint8_t efficiency = 0;  // Of the warps that carried it, in 255ths.

    /// A ray is itself an active lane, so its efficiency is never 0.
    SVO_HOST_DEVICE bool was_traced() const { return efficiency != 0; }
};

}  // namespace voxstage
