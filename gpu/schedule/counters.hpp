#pragma once

#include <algorithm>

#include "gpu/cuda/resources.hpp"
#include "gpu/trace/pass.hpp"

namespace voxstage {

/// Counters for the kernels of one stream, handed out zeroed from a ring, so that no launch needs a memset.
class Counters {
public:
    /// Two counters in a row, aligned for a Mailbox.
    struct Pair {
        ListCount* device;
        ListCount* report;  // In pinned memory.
    };

    bool has_room_for_a_stage() const { return used_ + kMostPerStage <= kCount; }
    bool is_half_used() const { return used_ > kCount / 2; }

    Pair take() {
        used_ += 2;
        return {device_.data() + used_ - 2, reports_.data() + used_ - 2};
    }

    /// Every report must have been written and read.
    void reset(cudaStream_t stream) {
        cuda::check(cudaMemsetAsync(device_.data(), 0, used_ * sizeof(ListCount), stream),
                    "clearing counters");
        std::fill_n(reports_.data(), used_, ListCount{});
        used_ = 0;
    }

private:
    static constexpr std::size_t kCount = 1 << 14;
    static constexpr std::size_t kMostPerStage = 4 * (kMaxPasses + 1);

    cuda::Buffer<ListCount> device_{kCount};
    cuda::PinnedBuffer<ListCount> reports_{kCount};
    std::size_t used_ = 0;
};

}  // namespace voxstage
