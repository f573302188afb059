#pragma once

#include <chrono>
#include <limits>

namespace voxstage::viewer {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// From an arbitrary start. All of the viewer's times and durations are in seconds, unless named `_ms`.
inline double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace voxstage::viewer
