#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/trace/pass.hpp"

namespace voxstage {

/// Counters for kernels, handed out zeroed from a ring, so that no launch has to wait for a memset.
class Counters {
public:
    struct Counter {
        ListCount* device;
        ListCount* report;  // In pinned memory.
    };

    bool has_room_for_a_batch() const { return used_ + kMostPerBatch <= kCount; }

    Counter take() {
        ++used_;
        return {device_.data() + used_ - 1, reports_.data() + used_ - 1};
    }

    /// No kernel may be using any.
    void reset(cudaStream_t stream) {
        cuda::check(cudaMemsetAsync(device_.data(), 0, used_ * sizeof(ListCount), stream),
                    "clearing counters");
        std::fill_n(reports_.data(), used_, ListCount{});
        used_ = 0;
    }

private:
    static constexpr std::size_t kCount = 1 << 14;
    static constexpr std::size_t kMostPerBatch = 256;  // Two for each pass of each slice, and some to spare.

    cuda::Buffer<ListCount> device_{kCount};
    cuda::PinnedBuffer<ListCount> reports_{kCount};
    std::size_t used_ = 0;
};

}  // namespace voxstage
