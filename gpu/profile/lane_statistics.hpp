#pragma once

#include <vector>

#include "gpu/cuda/resources.hpp"
#include "gpu/trace/pass.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

/// The work of uncompacted_kernel(): a stage's rays again, each in the lane of its item.
struct UncompactedRays : StoredRays {
    struct Pass {
        std::uint32_t budget;
        LaneCounts* lanes;  // For the steps that this pass took when the rays were compacted.
    };

    Pass passes[kMaxPasses];
    int pass_count;
};

/// Its PassArgs give the wave's items, and the statistics that tell which of them have a ray.
Kernel uncompacted_kernel(Query query);

/// What the counted kernels count in a replay, and its way into the profile. A wave launches the same passes
/// in the same order both times, which is how the counts find their rows.
class LaneStatistics {
public:
    /// Before the timed run. With no waves, nothing is noted.
    void begin(std::uint32_t waves) { waves_.assign(waves, {}); }
    void note_pass(std::uint32_t wave, std::size_t row);

    /// For counts that nobody wants, such as those of a heat map's kernels.
    LaneCounts* unread() const { return unread_.data(); }

    void begin_replay(cudaStream_t stream);
    LaneCounts* count_next_pass(std::uint32_t wave, int pass);
    /// For the stage that the wave has just counted.
    UncompactedRays without_compaction(std::uint32_t wave, const Ray* rays, const Plan& plan) const;
    void add_histogram(Stage stage, Queue queue, const RayStats* stats, cudaStream_t stream);
    /// Waits for the replay.
    void end_replay(FrameProfile& profile, cudaStream_t stream);

private:
    struct PassCounts {
        LaneCounts compacted;
        LaneCounts uncompacted;
    };

    struct WavePasses {
        std::vector<std::size_t> rows;  // Of the profile.
        std::size_t first_counts = 0;   // Where its passes begin in `counts_`.
        std::size_t replayed = 0;
        std::size_t stage_start = 0;  // The pass that the last stage began with.
    };

    using Bins = std::array<std::uint32_t, StepHistogram::kBins>;
    /// Each bounce and each crossing of glass can have a stage of its own, with shadows and a medium.
    static constexpr std::size_t kMostStages = 4 * 2 * kMaxBounces;

    std::vector<WavePasses> waves_;
    std::vector<Stage> stages_;
    std::size_t passes_ = 0;
    cuda::Buffer<PassCounts> counts_;
    cuda::Buffer<Bins> histograms_{kMostStages};
    cuda::Buffer<LaneCounts> unread_{1};
};

}  // namespace voxstage
