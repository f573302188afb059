#pragma once

#include "gpu/profile/lane_counter.cuh"
#include "gpu/trace/shared_memory.cuh"
#include "svo/trace/face.hpp"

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

    __device__ __forceinline__ bool start(std::uint32_t index) { return walk.start(load_ray(index)); }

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

    __device__ __forceinline__ float paused_t(std::uint32_t index) const { return args.paused_t[index]; }

    __device__ __forceinline__ void retire(std::uint32_t index, bool pauses) {
        if (!pauses) return finish(index);
        args.paused_t[index] = walk.t();
    }

    __device__ __forceinline__ void finish(std::uint32_t index) {
        count(Phase::finish);
        if constexpr (kQuery == Query::face) {
            store(args.batch.faces + index,
                  public_hit(walk, args.scene.space, [&] { return load_ray(index); }));
        } else if (kQuery == Query::any && args.batch.flags != nullptr) {
            args.batch.flags[index] = walk.result().found() ? 1 : 0;
        } else {
            store(args.batch.hits + index, walk.result());
        }
    }

private:
    // Rays and hits pass through once, so they are marked to leave the caches to the tree.

    __device__ __forceinline__ Ray load_ray(std::uint32_t index) const {
        const auto* halves = reinterpret_cast<const float4*>(args.batch.rays + index);
        const float4 low = __ldcs(halves);
        const float4 high = __ldcs(halves + 1);
        return {{low.x, low.y, low.z}, low.w, {high.x, high.y, high.z}, high.w};
    }

    __device__ __forceinline__ static void store(void* to, std::uint64_t low, std::uint64_t high) {
        asm volatile("st.global.cs.v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)), "l"(low),
                     "l"(high)
                     : "memory");
    }

    __device__ __forceinline__ static void store(WalkHit* to, const WalkHit& hit) {
        store(to, std::uint64_t{hit.voxel} << 32 | float_bits(hit.t), hit.place);
    }

    __device__ __forceinline__ static void store(Hit* to, const Hit& hit) {
        const auto pair = [](std::uint32_t low, std::uint32_t high) -> std::uint64_t {
            constexpr std::uint32_t kLowHalves = 0x5410;
            return __byte_perm(low, high, kLowHalves);
        };
        store(to, pair(hit.cell.x, hit.cell.y) << 32 | float_bits(hit.t),
              pair(hit.normal.y, hit.normal.z) << 32 | pair(hit.cell.z, hit.normal.x));
    }
};

}  // namespace voxstage
