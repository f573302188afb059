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
        const int eighths = static_cast<int>(std::clamp(side_that_fits(full) * 8, 4.0, 8.0));
        return (full * eighths + 7) / 8;
    }

    /// Whether even a quarter is too slow.
    bool falls_short(glm::ivec2 full) const { return side_that_fits(full) < 0.5; }

    void record(glm::ivec2 size, double seconds) {
        seconds_per_pixel_ = std::lerp(seconds_per_pixel_, seconds / (size.x * size.y), 0.4);
    }

private:
    static constexpr double kFrameSeconds = 0.025;  // Leaves time to present 30 frames a second.

    double side_that_fits(glm::ivec2 full) const {
        return std::sqrt(kFrameSeconds / (seconds_per_pixel_ * full.x * full.y));
    }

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
