#pragma once

#include "gpu/trace/pass.hpp"

namespace voxstage {

/// What the counted kernels count, and its way into a profile.
class LaneStatistics {
public:
    /// Starts a batch. Its rays' statistics go to `stats`, or if that is null, to an array of our own.
    void begin_batch(Stage stage, std::uint32_t rays, RayStats* stats, cudaStream_t stream);

    Counting count_pass(int slice, int pass);

    /// Waits for the batch. Gives its passes their lanes, and adds its histogram, if there is a profile.
    void end_batch(FrameProfile* profile, cudaStream_t stream);

private:
    Stage stage_;
    std::uint32_t rays_ = 0;
    RayStats* stats_ = nullptr;
    cuda::Buffer<RayStats> own_stats_;

    struct Totals {
        LaneCounts lanes[kMaxSlices][kMaxPasses];
        std::uint32_t histogram[StepHistogram::kBins];
    };
    cuda::Buffer<Totals> totals_{1};
};

}  // namespace voxstage
