#pragma once

#include "gpu/trace/walker.cuh"
#include "svo/schedule/team.hpp"

namespace voxstage {

/// A paused ray in the care of a warp.
struct TeamRay {
    std::uint32_t item;
    float t;
    float stretch;
};

/// Ends the rays that the lanes in `holders` hold, in teams as team.hpp describes. The whole warp calls it.
template <class Walker>
__device__ __forceinline__ void finish_in_teams(Walker& self, std::uint32_t holders, TeamRay held) {
    while (holders != 0) {
        self.count(Phase::regroup);
        self.counter().begin_ray();
        const std::uint32_t teams = __popc(holders);
        const std::uint32_t team_size = kWarpSize / teams;
        const std::uint32_t team = lane_index() / team_size;
        const std::uint32_t rank = lane_index() % team_size;
        const int holder = static_cast<int>(__fns(holders, 0, static_cast<int>(team) + 1));
        const TeamRay ray{__shfl_sync(kAllLanes, held.item, holder), __shfl_sync(kAllLanes, held.t, holder),
                          __shfl_sync(kAllLanes, held.stretch, holder)};

        const float from = fmaf(static_cast<float>(rank), ray.stretch, ray.t);
        bool walking = meet(team < teams && self.start(ray.item) && (rank == 0 || from < self.walk.t_end()) &&
                            self.walk.resume(from)) &&
                       self.walk.step();
        const float joint = walking && rank != 0 ? self.walk.t() : kInfinity;
        const float next_joint = __shfl_down_sync(kAllLanes, joint, 1);
        const float target = rank + 1 < team_size ? next_joint : kInfinity;

        std::uint32_t steps_left = kTeamRound;
        if (walking && self.walk.t() < target)
            walking = self.run_until([&] { return --steps_left == 0 || !(self.walk.t() < target); });

        const bool joined = walking && self.walk.t() == target;
        const std::uint32_t ranks_below = ((1U << rank) - 1) << (lane_index() - rank);
        const bool proven = (~__ballot_sync(kAllLanes, joined) & ranks_below) == 0 && team < teams;
        const bool is_front = proven && !joined;
        if (is_front && !walking) self.finish();
        if constexpr (Walker::kIsCounted) {
            std::uint32_t steps = 0;  // Of this lane and those below, each without the one to its joint.
            for (int lane = 0; lane < kWarpSize; ++lane) {
                const std::uint32_t theirs =
                    __shfl_sync(kAllLanes, self.counter().steps() - (rank != 0 ? 1 : 0), lane);
                if (lane == lane_index() || ((ranks_below >> lane) & 1) != 0) steps += theirs;
            }
            self.counter().end_ray(is_front, ray.item, steps);
            __syncwarp();
        }

        held = {ray.item, self.walk.t(), steps_left == 0 ? next_stretch(self.walk.t() - from) : ray.stretch};
        holders = __ballot_sync(kAllLanes, is_front && walking);
    }
}

/// The last pass. The fewer the rays, the fewer each warp takes, and the larger their teams.
template <Query kQuery, class Work, bool kCounted>
__global__ void __launch_bounds__(256, 4)
    trace_teams(const __grid_constant__ PassArgs args, const __grid_constant__ Work work) {
    Walker<kQuery, Work, kCounted> self(args, work);
    const std::uint32_t size = self.pass_size();
    const std::uint32_t warps = gridDim.x * blockDim.x / kWarpSize;
    // Neighbouring rays are often long together, so a warp's rays are taken from far apart.
    for (std::uint32_t first = thread_index() / kWarpSize; first < size; first += warps * kWarpSize) {
        const std::uint32_t position = first + lane_index() * warps;
        TeamRay held{};
        if (position < size) {
            held.item = args.stage.item(args.pass.list[position]);
            held.t = args.paused_t[held.item];
            held.stretch = first_stretch(held.t);
        }
        finish_in_teams(self, __ballot_sync(kAllLanes, position < size), held);
    }
    self.counter().flush();
}

}  // namespace voxstage
