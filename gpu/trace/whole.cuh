#pragma once

#include "gpu/trace/kernels.cuh"
#include "svo/render/whole_sample.hpp"

namespace voxstage {

/// Walks a thread's rays one after another, on the same stack.
template <bool kCounted>
struct ThreadWalks {
    const PassArgs& args;
    SharedMemory memory;
    LaneCounter<kCounted>& counter;

    struct Probe {
        LaneCounter<kCounted>& counter;
        __device__ __forceinline__ void operator()(Phase phase) const { counter(phase); }
    };

    /// The whole warp calls this, and meets before and after the loop, or its lanes would run the loop and
    /// the shading after it apart.
    template <Query kQuery>
    __device__ __forceinline__ WalkHit trace(bool has_ray, const Ray& ray) const {
        Walk<kQuery, SharedMemory, Probe> walk(args.scene, memory, Probe{counter});
        if (meet(has_ray && walk.start(ray) && walk.resume(0))) {
            while (walk.step()) {
            }
        }
        if (!meet(has_ray)) return {};
        counter(Phase::finish);
        return walk.result();
    }

    __device__ __forceinline__ static bool any(bool condition) { return __any_sync(kAllLanes, condition); }
};

/// The `mega` schedule: a thread takes one sample of one pixel from the camera to the film.
template <class Sample, bool kCounted>
__global__ void __launch_bounds__(256, kPlainBlocks<typename Sample::Work, kCounted>)
    trace_whole_sample(const __grid_constant__ PassArgs args,
                       const __grid_constant__ typename Sample::Work work) {
    LaneCounter<kCounted> counter(args.counting);
    const ThreadWalks<kCounted> walks{args, SharedMemory(args), counter};
    counter(Phase::launch);
    // A lane past the end still makes a ray, which it does not trace.
    const std::uint32_t item = args.stage.item(min(thread_index(), args.pass.count - 1));
    Sample::run(work, item, thread_index() < args.pass.count, walks);
    counter.flush();
}

template <class Sample>
Kernel mega_kernel(bool counted) {
    return counted ? as_kernel(trace_whole_sample<Sample, true>)
                   : as_kernel(trace_whole_sample<Sample, false>);
}

}  // namespace voxstage
