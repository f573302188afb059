#include <algorithm>
#include <utility>

#include "gpu/profile/lane_statistics.hpp"
#include "gpu/trace/warp.cuh"

namespace voxstage {
namespace {

__global__ void bin_steps(const RayStats* stats, std::uint32_t count, std::uint32_t* histogram) {
    if (thread_index() >= count) return;
    const int bin = min(stats[thread_index()].steps / StepHistogram::kBinWidth, StepHistogram::kBins - 1);
    const std::uint32_t same_bin = __match_any_sync(__activemask(), bin);
    if (lanes_below(same_bin) == 0) atomicAdd(histogram + bin, __popc(same_bin));
}

}  // namespace

void LaneStatistics::begin_batch(Stage stage, std::uint32_t rays, RayStats* stats, cudaStream_t stream) {
    if (stats == nullptr) own_stats_.reserve(rays);
    stage_ = stage;
    rays_ = rays;
    stats_ = stats != nullptr ? stats : own_stats_.data();
    cuda::check(cudaMemsetAsync(stats_, 0, rays * sizeof(RayStats), stream), "clearing statistics");
    cuda::check(cudaMemsetAsync(totals_.data(), 0, sizeof(Totals), stream), "clearing statistics");
}

Counting LaneStatistics::count_pass(int slice, int pass) {
    return {&totals_.data()->lanes[slice][pass], stats_, static_cast<std::uint32_t>(pass)};
}

void LaneStatistics::end_batch(FrameProfile* profile, cudaStream_t stream) {
    if (profile == nullptr) return;
    constexpr std::uint32_t kBlockSize = 256;
    bin_steps<<<divide_up(rays_, kBlockSize), kBlockSize, 0, stream>>>(stats_, rays_,
                                                                       totals_.data()->histogram);
    Totals totals;
    cuda::check(cudaMemcpyAsync(&totals, totals_.data(), sizeof(Totals), cudaMemcpyDeviceToHost, stream),
                "counting lanes");
    cuda::check(cudaStreamSynchronize(stream), "counting lanes");

    // A large image has several batches of each stage, and they come in the same order as when they were
    // timed.
    for (StepRecord& step : profile->steps) {
        LaneCounts& lanes = totals.lanes[step.slice][step.pass];
        if (step.stage != stage_ || step.step != Step::trace || step.lanes || lanes.issued == 0) continue;
        step.lanes = std::exchange(lanes, {}).use();
    }
    auto histogram = std::ranges::find(profile->histograms, stage_, &StepHistogram::stage);
    if (histogram == profile->histograms.end()) histogram = profile->histograms.insert(histogram, {stage_});
    for (int bin = 0; bin < StepHistogram::kBins; ++bin) histogram->rays[bin] += totals.histogram[bin];
}

}  // namespace voxstage
