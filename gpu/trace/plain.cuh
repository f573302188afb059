#pragma once

#include "gpu/trace/walker.cuh"

namespace voxstage {

/// The `single` schedule: one thread walks one new ray to its end.
template <Query kQuery, bool kCounted>
__global__ void __launch_bounds__(256) trace_single(const __grid_constant__ PassArgs args) {
    Walker<kQuery, kCounted> self(args);
    const bool has_ray = thread_index() < args.queue.count;
    const std::uint32_t index = args.queue.first + thread_index();
    if (meet(has_ray && self.start(index) && self.walk.resume(0))) {
        while (self.walk.step()) {
        }
    }
    if (meet(has_ray)) self.finish(index);
    self.counter().end_ray(has_ray, index, self.counter().steps());
    self.counter().flush();
}

/// One thread walks one ray for at most the budget, and pauses it if it has not ended.
template <Query kQuery, bool kCounted>
__global__ void __launch_bounds__(256) trace_plain(const __grid_constant__ PassArgs args) {
    if (args.queue.counted != nullptr && blockIdx.x * blockDim.x >= args.queue.counted->rays) return;
    Walker<kQuery, kCounted> self(args);
    const bool has_ray = thread_index() < self.queue_size();
    std::uint32_t index = 0;
    std::uint32_t steps_left = args.budget;
    if (meet(has_ray && self.take(thread_index(), index))) self.run_until([&] { return --steps_left == 0; });
    if (meet(has_ray)) self.retire(index, steps_left == 0);
    add_survivor(args.survivors, steps_left == 0, index);
    self.counter().end_ray(has_ray, index, self.counter().steps());
    self.counter().flush();
}

}  // namespace voxstage
