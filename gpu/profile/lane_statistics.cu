#include <algorithm>

#include "gpu/profile/lane_statistics.hpp"
#include "gpu/trace/kernels.cuh"
#include "svo/schedule/profile.hpp"

namespace voxstage {
namespace {

__global__ void bin_steps(Queue queue, const RayStats* stats, std::uint32_t* histogram) {
    if (thread_index() >= queue.count) return;
    const int bin =
        min(stats[queue.item(thread_index())].steps / StepHistogram::kBinWidth, StepHistogram::kBins - 1);
    const std::uint32_t same_bin = __match_any_sync(__activemask(), bin);
    if (lanes_below(same_bin) == 0) atomicAdd(histogram + bin, __popc(same_bin));
}

/// The lanes of a warp take their steps together, so the counts can be cut where each budget would have run
/// out.
template <Query kQuery>
__global__ void __launch_bounds__(256)
    count_uncompacted(const __grid_constant__ PassArgs args, const __grid_constant__ UncompactedRays work) {
    Walker<kQuery, UncompactedRays, true> self(args, work);
    const bool has_ray = thread_index() < args.pass.count && args.counting.stats[thread_index()].was_traced();
    if (!__any_sync(kAllLanes, has_ray)) return;
    bool walking = has_ray && self.start(thread_index()) && self.walk.resume(0);
    for (int pass = 0; pass < work.pass_count; ++pass) {
        std::uint32_t steps_left = work.passes[pass].budget;
        if (meet(walking)) walking = self.run_until([&] { return --steps_left == 0; });
        const bool has_ended = !__any_sync(kAllLanes, walking);
        if (has_ended && has_ray) self.count(Phase::finish);
        self.counter().flush_to(work.passes[pass].lanes);
        if (has_ended) return;
    }
}

template <class T>
std::vector<T> fetch(const cuda::Buffer<T>& from, std::size_t count, cudaStream_t stream) {
    std::vector<T> to(count);
    cuda::check(cudaMemcpyAsync(to.data(), from.data(), count * sizeof(T), cudaMemcpyDeviceToHost, stream),
                "counting lanes");
    cuda::check(cudaStreamSynchronize(stream), "counting lanes");
    return to;
}

}  // namespace

TraceKernels counted_kernels(Query query) {
    return find_kernels<StoreHits, true>(query == Query::face ? Query::closest : query);
}

Kernel uncompacted_kernel(Query query) {
    return with_query(query, [&]<Query kQuery>() { return as_kernel(count_uncompacted<kQuery>); });
}

void LaneStatistics::note_pass(std::uint32_t wave, std::size_t row) {
    if (!waves_.empty()) waves_[wave].rows.push_back(row);
}

void LaneStatistics::begin_replay(cudaStream_t stream) {
    passes_ = 0;
    for (WavePasses& wave : waves_) wave.first_counts = std::exchange(passes_, passes_ + wave.rows.size());
    stages_.clear();
    counts_.reserve(passes_);
    cuda::check(cudaMemsetAsync(counts_.data(), 0, passes_ * sizeof(PassCounts), stream),
                "clearing statistics");
    cuda::check(cudaMemsetAsync(histograms_.data(), 0, kMostStages * sizeof(Bins), stream),
                "clearing statistics");
}

LaneCounts* LaneStatistics::count_next_pass(std::uint32_t wave, int pass) {
    WavePasses& own = waves_[wave];
    if (own.replayed == own.rows.size()) throw std::logic_error("a replay has more passes than were timed");
    if (pass == 0) own.stage_start = own.replayed;
    return &counts_.data()[own.first_counts + own.replayed++].compacted;
}

UncompactedRays LaneStatistics::without_compaction(std::uint32_t wave, const Ray* rays,
                                                   const Plan& plan) const {
    const WavePasses& own = waves_[wave];
    UncompactedRays work{{rays}, {}, static_cast<int>(own.replayed - own.stage_start)};
    PassCounts* counts = counts_.data() + own.first_counts + own.stage_start;
    for (int pass = 0; pass < work.pass_count; ++pass)
        work.passes[pass] = {plan.passes[pass].budget, &counts[pass].uncompacted};
    return work;
}

void LaneStatistics::add_histogram(Stage stage, Queue queue, const RayStats* stats, cudaStream_t stream) {
    constexpr std::uint32_t kBlockSize = 256;
    const std::size_t index = std::find(stages_.begin(), stages_.end(), stage) - stages_.begin();
    if (index == stages_.size()) stages_.push_back(stage);
    auto* bins = reinterpret_cast<std::uint32_t*>(histograms_.data() + index);
    bin_steps<<<divide_up(queue.count, kBlockSize), kBlockSize, 0, stream>>>(queue, stats, bins);
    cuda::check(cudaGetLastError(), "counting steps");
}

void LaneStatistics::end_replay(FrameProfile& profile, cudaStream_t stream) {
    const std::vector<PassCounts> counts = fetch(counts_, passes_, stream);
    auto counted = counts.begin();
    for (const WavePasses& wave : waves_) {
        for (const std::size_t row : wave.rows) {
            if (counted->compacted.issued > 0) profile.steps[row].lanes = counted->compacted.use();
            if (counted->uncompacted.issued > 0)
                profile.steps[row].uncompacted_lanes = counted->uncompacted.use();
            ++counted;
        }
    }
    const std::vector<Bins> histograms = fetch(histograms_, stages_.size(), stream);
    for (std::size_t index = 0; index < stages_.size(); ++index)
        add_steps(profile, {stages_[index], histograms[index]});
}

}  // namespace voxstage
