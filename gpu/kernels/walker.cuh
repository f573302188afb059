#pragma once

#include "gpu/kernels/lane_counter.cuh"
#include "gpu/kernels/shared_memory.cuh"

namespace voxstage {

/// What every trace kernel gives a thread: a walk, and the way to its rays and hits.
template <Query kQuery, bool kCounted>
struct Walker {
    const PassArgs& args;
    Walk<kQuery, SharedMemory, LaneCounter<kCounted>> walk;

    /// The whole block calls this.
    __device__ __forceinline__ explicit Walker(const PassArgs& pass)
        : args(pass), walk(pass.scene, SharedMemory(pass), LaneCounter<kCounted>(pass.counting)) {
        count(Phase::launch);
    }

    __device__ __forceinline__ LaneCounter<kCounted>& counter() { return walk.probe(); }
    __device__ __forceinline__ void count(Phase phase) { counter()(phase); }

    __device__ __forceinline__ std::uint32_t queue_size() const {
        if (args.queue.counted == nullptr) return args.queue.count;
        if (thread_index() == 0) *args.queue.report = *args.queue.counted;
        return args.queue.counted->rays;
    }

    /// Rays and hits pass through once, so they are marked to leave the caches to the tree.
    __device__ __forceinline__ bool start(std::uint32_t index) {
        const auto* halves = reinterpret_cast<const float4*>(args.rays + index);
        const float4 low = __ldcs(halves);
        const float4 high = __ldcs(halves + 1);
        return walk.start({{low.x, low.y, low.z}, low.w, {high.x, high.y, high.z}, high.w});
    }

    /// Takes up the ray at `position` of the queue, new or paused. False if its walk has already ended.
    __device__ __forceinline__ bool take(std::uint32_t position, std::uint32_t& index) {
        const bool paused = args.queue.list != nullptr;
        index = paused ? args.queue.list[position] : args.queue.first + position;
        const float t = paused ? paused_t(index) : 0;
        return start(index) && walk.resume(t);
    }

    /// Takes steps until `interrupt()` says so after one. False if the walk ended first.
    template <class Interrupt>
    __device__ __forceinline__ bool run_until(Interrupt interrupt) {
        while (walk.step()) {
            if (interrupt()) return true;
        }
        return false;
    }

    __device__ __forceinline__ float paused_t(std::uint32_t index) const { return args.hits[index].t; }
    __device__ __forceinline__ void pause(std::uint32_t index) const { args.hits[index].t = walk.t(); }

    __device__ __forceinline__ void finish(std::uint32_t index) {
        count(Phase::finish);
        const Hit hit = walk.result();
        asm volatile("st.global.cs.v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(args.hits + index)),
                     "l"(std::uint64_t{hit.voxel} << 32 | float_bits(hit.t)), "l"(hit.place)
                     : "memory");
    }
};

}  // namespace voxstage
