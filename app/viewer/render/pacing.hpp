#pragma once

#include <algorithm>
#include <cmath>

#include <glm/vec2.hpp>

namespace voxstage::viewer {

/// Chooses the size of the CPU's pictures while the view moves: the largest that keeps the frame rate, but
/// never less than a quarter of the pixels.
class PreviewSize {
public:
    glm::ivec2 of(glm::ivec2 full) const {
        // In eighths of a side, so that the size does not change with every frame.
        const double fits = std::sqrt(kFrameSeconds / (seconds_per_pixel_ * full.x * full.y));
        const int eighths = static_cast<int>(std::clamp(fits * 8, 4.0, 8.0));
        return (full * eighths + 7) / 8;
    }

    void record(glm::ivec2 size, double seconds) {
        const double cost = seconds / (size.x * size.y);
        seconds_per_pixel_ = cost > seconds_per_pixel_ ? cost : std::lerp(seconds_per_pixel_, cost, 0.3);
    }

private:
    static constexpr double kFrameSeconds = 0.025;  // Leaves time to present 30 frames a second.

    double seconds_per_pixel_ = 1e-7;
};

/// Spaces out the counted frames so that they take a fixed share of the time, however slow they are.
class CountingBudget {
public:
    static constexpr double kShare = 0.03;

    bool allows(double time) const { return time >= next_; }
    void spend(double time, double seconds) { next_ = time + std::max(seconds / kShare, kShortestGap); }
    void allow_now() { next_ = 0; }

private:
    static constexpr double kShortestGap = 0.25;  // Figures that change faster cannot be read.

    double next_ = 0;
};

}  // namespace voxstage::viewer
