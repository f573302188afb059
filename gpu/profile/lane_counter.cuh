#pragma once

#include "gpu/trace/warp.cuh"

namespace voxstage {

/// Counts which lanes run each phase, weighted by the phase's instructions. Unless `kCounted`, it is empty
/// and compiles to nothing.
template <bool kCounted>
class LaneCounter;

template <>
class LaneCounter<false> {
public:
    __device__ explicit LaneCounter(const Counting& /*counting*/) {}
    __device__ void operator()(Phase /*phase*/) {}
    __device__ void begin_ray(bool /*takes_new*/ = true) {}
    __device__ void end_ray(bool /*has_ray*/, std::uint32_t /*index*/, std::uint32_t /*steps*/) {}
    __device__ std::uint32_t steps() const { return 0; }
    __device__ void flush() {}
};

template <>
class LaneCounter<true> {
public:
    __device__ explicit LaneCounter(const Counting& counting) : counting_(counting) {}

    /// The lowest active lane keeps the count, so a warp's count is the sum over its lanes.
    __device__ void operator()(Phase phase) {
        const std::uint32_t lanes = __activemask();
        // The lanes that come to a step, or to the root, are those with a ray. The next phases take some of
        // them.
        const bool takes_some = phase == Phase::enter || (phase > Phase::turn && phase <= Phase::push);
        if (!takes_some)
            live_ = __popc(lanes) + (phase == Phase::start || phase == Phase::root ? parked_ : 0);
        if (phase == Phase::turn) ++steps_;
        if (lanes_below(lanes) != 0) return;
        issued_ += instructions(phase);
        active_ += instructions(phase) * __popc(lanes);
        live_sum_ += instructions(phase) * min(max(live_, __popc(lanes)), kWarpSize);
    }

    /// Lanes that are not given a new ray keep the one they have, and wait. The whole warp calls this.
    __device__ void begin_ray(bool takes_new = true) {
        parked_ = __popc(__ballot_sync(kAllLanes, !takes_new));
        const uint2 now = warp_totals();
        if (!takes_new) return;
        at_begin_ = now;
        steps_ = 0;
    }

    /// Records this lane's ray, if it has one that ends or pauses here. The whole warp calls this.
    __device__ void end_ray(bool has_ray, std::uint32_t index, std::uint32_t steps) {
        const uint2 now = warp_totals();
        if (!has_ray) return;
        const float efficiency = static_cast<float>(now.y - at_begin_.y) /
                                 static_cast<float>(max(now.x - at_begin_.x, 1) * kWarpSize);
        counting_.stats[index] =
            add_pass(counting_.stats[index], counting_.pass, steps, __float2uint_rn(255 * efficiency));
    }

    /// Since begin_ray().
    __device__ std::uint32_t steps() const { return steps_; }

    /// The whole warp calls this, once.
    __device__ void flush() { flush_to(counting_.lanes); }

    /// Adds what was counted to `lanes`, and starts afresh. The whole warp calls this.
    __device__ void flush_to(LaneCounts* lanes) {
        const uint2 totals = warp_totals();
        const std::uint32_t live = warp_sum(live_sum_);
        issued_ = active_ = live_sum_ = 0;
        if (lane_index() != 0) return;
        atomicAdd(&lanes->issued, totals.x);
        atomicAdd(&lanes->active, totals.y);
        atomicAdd(&lanes->live, live);
    }

private:
    __device__ static std::uint32_t warp_sum(std::uint32_t value) {
        for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
            value += __shfl_xor_sync(kAllLanes, value, distance);
        return value;
    }

    __device__ uint2 warp_totals() const { return {warp_sum(issued_), warp_sum(active_)}; }

    const Counting& counting_;
    std::uint32_t issued_ = 0;
    std::uint32_t active_ = 0;
    std::uint32_t live_sum_ = 0;
    std::uint32_t live_ = 0;
    std::uint32_t parked_ = 0;
    std::uint32_t steps_ = 0;
    uint2 at_begin_{};
};

}  // namespace voxstage
