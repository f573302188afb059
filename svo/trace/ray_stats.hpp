#pragma once

#include <cstdint>

namespace voxstage {

/// What tracing one ray took.
struct RayStats {
    std::uint16_t steps = 0;
    std::uint8_t pass = 0;        // The pass it ended in.
    std::uint8_t efficiency = 0;  // Of the warps that carried it, in 255ths.
};

}  // namespace voxstage
