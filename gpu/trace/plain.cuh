#pragma once

#include "gpu/trace/walker.cuh"

namespace voxstage {

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
inline constexpr int kWalkingBlocks = 4;  // All the threads that Turing has room for.
#else
inline constexpr int kWalkingBlocks = 6;
#endif

/// The blocks of 256 threads that a multiprocessor should have room for. Shading needs more registers than
/// the walk, but fewer warps than this would leave the walk waiting for memory.
template <class Work, bool kCounted>
inline constexpr int kPlainBlocks = kCounted ? 1 : (Work::kOnlyStores ? kWalkingBlocks : 4);

/// A stage's only pass: one thread makes one ray, walks it to its end and shades its hit.
template <Query kQuery, class Work, bool kCounted>
__global__ void __launch_bounds__(256, kPlainBlocks<Work, kCounted>)
    trace_single(const __grid_constant__ PassArgs args, const __grid_constant__ Work work) {
    Walker<kQuery, Work, kCounted> self(args, work);
    const std::uint32_t slot = thread_index();
    const bool has_ray = slot < args.stage.count;
    if (meet(has_ray && self.start(args.stage.item(slot)) && self.walk.resume(0))) {
        while (self.walk.step()) {
        }
    }
    Fate fate;
    if (meet(has_ray)) fate = self.finish();
    if constexpr (!Work::kOnlyStores) keep(args, fate, slot, self.item);
    self.counter().end_ray(has_ray, self.item, self.counter().steps());
    self.counter().flush();
}

/// One of several passes: a thread walks a new or a paused ray for at most the budget, and pauses it if it
/// has not ended.
template <Query kQuery, class Work, bool kCounted>
__global__ void __launch_bounds__(256, kPlainBlocks<Work, kCounted>)
    trace_plain(const __grid_constant__ PassArgs args, const __grid_constant__ Work work) {
    if (args.counted != nullptr && blockIdx.x * blockDim.x >= args.counted->rays) return;
    Walker<kQuery, Work, kCounted> self(args, work);
    const bool has_ray = thread_index() < self.pass_size();
    std::uint32_t steps_left = args.budget;
    if (meet(has_ray && self.take(thread_index()))) self.run_until([&] { return --steps_left == 0; });

    const bool pauses = steps_left == 0;
    Fate fate;
    if (meet(has_ray && !pauses)) fate = self.finish();
    if (pauses) self.pause();
    // Looked up again, which spares the walk a register.
    const std::uint32_t slot =
        pauses || fate.goes_on || fate.casts_shadow ? args.pass.item(thread_index()) : 0;
    add_survivor(args.paused, pauses, thread_index(), slot);
    if constexpr (!Work::kOnlyStores) keep(args, fate, slot, self.item);
    self.counter().end_ray(has_ray, self.item, self.counter().steps());
    self.counter().flush();
}

}  // namespace voxstage
