#pragma once

#include "gpu/trace/teams.cuh"

namespace voxstage {

/// Hands a warp the queue's positions, which it reserves 32 at a time.
class RayFetcher {
public:
    __device__ __forceinline__ RayFetcher(std::uint32_t* next_ray, std::uint32_t size)
        : next_ray_(next_ray), size_(size), next_(thread_index() - lane_index()), end_(next_ + kWarpSize) {}

    __device__ __forceinline__ bool is_empty() const { return next_ >= size_; }

    /// A position for each lane that `wants` one; past the queue's end if there is none. The whole warp calls
    /// it.
    __device__ __forceinline__ std::uint32_t fetch(bool wants) {
        const std::uint32_t lanes = __ballot_sync(kAllLanes, wants);
        std::uint32_t position = next_ + lanes_below(lanes);
        next_ += __popc(lanes);
        if (next_ >= end_) {
            const std::uint32_t drawn = lane_index() == 0 ? atomicAdd(next_ray_, kWarpSize) : 0;
            const std::uint32_t jump = gridDim.x * blockDim.x + __shfl_sync(kAllLanes, drawn, 0) - end_;
            if (position >= end_) position += jump;
            next_ += jump;
            end_ += jump + kWarpSize;
        }
        return position;
    }

private:
    std::uint32_t* next_ray_;
    std::uint32_t size_;
    std::uint32_t next_;
    std::uint32_t end_;
};

/// Persistent warps after Aila and Laine (2009): whenever too few lanes are walking, the others take new
/// rays. With `kBudgeted`, rays pause when their budget is spent. Without, each warp ends its last rays in
/// teams. It is always a stage's first pass, so a ray's place in the pass is its slot.
template <Query kQuery, class Work, bool kCounted, bool kBudgeted>
__global__ void __launch_bounds__(256, 4)
    trace_refill(const __grid_constant__ PassArgs args, const __grid_constant__ Work work) {
    constexpr std::uint32_t kNoRay = 0xFFFF'FFFF;

    Walker<kQuery, Work, kCounted> self(args, work);
    RayFetcher fetcher(&args.next_ray->rays, args.stage.count);
    self.item = kNoRay;
    std::uint32_t own_slot = 0;
    std::uint32_t steps_left = 0;
    bool walking = false;
    for (bool more = true; more;) {
        self.count(Phase::refill);
        self.counter().begin_ray(!walking);
        const std::uint32_t slot = fetcher.fetch(!walking);
        if (!walking && slot < args.stage.count) {
            own_slot = slot;
            walking = self.start(args.stage.item(slot)) && self.walk.resume(0);
            steps_left = args.budget;
        }
        more = !fetcher.is_empty();

        const std::uint32_t too_few = more ? kRefillAt : (kBudgeted ? 0 : kTeamsAt);
        if (meet(walking)) {
            // Lanes leave the loop as their rays end, so those still in it are the ones walking.
            walking = self.run_until([&] {
                const bool thin = __popc(__activemask()) <= too_few;
                return (kBudgeted && --steps_left == 0) || thin;
            });
        }
        __syncwarp();

        const bool pauses = kBudgeted && walking && steps_left == 0;
        const bool ends = self.item != kNoRay && !walking;
        if (ends) self.finish();
        if (pauses) self.pause();
        if constexpr (kBudgeted) add_survivor(args.paused, pauses, own_slot, own_slot);
        self.counter().end_ray(ends || pauses || (walking && !more), self.item, self.counter().steps());
        if (ends || pauses) self.item = kNoRay;
        walking &= !pauses;
    }

    if constexpr (!kBudgeted) {
        finish_in_teams(self, __ballot_sync(kAllLanes, walking),
                        {self.item, self.walk.t(), first_stretch(self.walk.t())});
    }
    self.counter().flush();
}

}  // namespace voxstage
