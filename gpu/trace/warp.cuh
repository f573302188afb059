#pragma once

#include "gpu/trace/pass.hpp"

namespace voxstage {

inline constexpr std::uint32_t kAllLanes = 0xFFFF'FFFF;

__device__ __forceinline__ std::uint32_t lane_index() {
    return threadIdx.x % kWarpSize;
}

__device__ __forceinline__ std::uint32_t thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/// Waits for the whole warp, then returns `condition`. Lanes that leave a loop at different times are not
/// always rejoined before the next one, and would then run all of it apart.
__device__ __forceinline__ bool meet(bool condition) {
    __syncwarp();
    return condition;
}

/// How many of the `lanes` are below this one.
__device__ __forceinline__ std::uint32_t lanes_below(std::uint32_t lanes) {
    return __popc(lanes & ((1U << lane_index()) - 1));
}

/// If `survives`, sets the bit `index` of the survivors' mask, or adds `value` to their list. The whole warp
/// calls it.
__device__ __forceinline__ void add_survivor(const Survivors& survivors, bool survives, std::uint32_t index,
                                             std::uint32_t value) {
    const std::uint32_t lanes = __ballot_sync(kAllLanes, survives);
    if (lanes == 0) return;
    if (survivors.mask != nullptr) {
        // Lanes usually hold the 32 rays of one word, and then their ballot is that word.
        const std::uint32_t first = __shfl_sync(kAllLanes, index - lane_index(), __ffs(lanes) - 1);
        if (__all_sync(kAllLanes, !survives || (index - lane_index() == first && first % kWarpSize == 0))) {
            if (lane_index() == 0) atomicOr(survivors.mask + first / kWarpSize, lanes);
        } else if (survives) {
            atomicOr(survivors.mask + index / kWarpSize, 1U << (index % kWarpSize));
        }
        return;
    }
    const std::uint32_t neighbours = __match_any_sync(kAllLanes, index / kWarpSize) & lanes;
    const unsigned long long warps =
        __popc(__ballot_sync(kAllLanes, survives && lanes_below(neighbours) == 0));
    auto* both = reinterpret_cast<unsigned long long*>(survivors.count);
    const auto place =
        static_cast<std::uint32_t>(lane_index() == 0 ? atomicAdd(both, warps << 32 | __popc(lanes)) : 0);
    const std::uint32_t first_place = __shfl_sync(kAllLanes, place, 0);
    if (survives) survivors.list[first_place + lanes_below(lanes)] = value;
}

/// Sorts an item into the stage's two queues. The whole warp calls it.
__device__ __forceinline__ void keep(const PassArgs& args, Fate fate, std::uint32_t slot,
                                     std::uint32_t item) {
    add_survivor(args.onward, fate.goes_on, slot, item);
    add_survivor(args.shadows, fate.casts_shadow, slot, item);
}

}  // namespace voxstage
