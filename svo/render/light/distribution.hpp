#pragma once

#include <cmath>
#include <cstdint>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// Draws an index by its weight. It inverts the running sums, which keeps stratified numbers stratified.
struct Distribution {
    const float* sums = nullptr;
    std::uint32_t count = 0;

    SVO_HOST_DEVICE float probability(std::uint32_t index) const { return sums[index + 1] - sums[index]; }

    /// `random` is in [0, 1), and comes back stretched to [0, 1) for another use.
    SVO_HOST_DEVICE std::uint32_t draw(float& random) const {
        std::uint32_t first = 0;
        for (std::uint32_t rest = count; rest > 1;) {
            const std::uint32_t half = rest / 2;
            first += sums[first + half] <= random ? half : 0;
            rest -= half;
        }
        random = fminf((random - sums[first]) / probability(first), 0x1.fffffep-1F);
        return first;
    }
};

}  // namespace voxstage
