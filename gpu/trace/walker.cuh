#pragma once

#include "gpu/profile/lane_counter.cuh"
#include "gpu/trace/shared_memory.cuh"
#include "svo/trace/face.hpp"

namespace voxstage {

// Stored rays and hits pass through once, so they are marked to leave the caches to the tree.

template <class Work>
__device__ __forceinline__ Ray ray_of(const Work& work, std::uint32_t item) {
    if constexpr (std::is_base_of_v<StoredRays, Work>) {
        const auto* halves = reinterpret_cast<const float4*>(work.rays + item);
        const float4 low = __ldcs(halves);
        const float4 high = __ldcs(halves + 1);
        return {{low.x, low.y, low.z}, low.w, {high.x, high.y, high.z}, high.w};
    } else {
        return work.ray(item);
    }
}

__device__ __forceinline__ void store_once(void* to, std::uint64_t low, std::uint64_t high) {
    asm volatile("st.global.cs.v2.u64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(to)), "l"(low),
                 "l"(high)
                 : "memory");
}

__device__ __forceinline__ void store_once(WalkHit* to, const WalkHit& hit) {
    store_once(to, std::uint64_t{hit.voxel} << 32 | float_bits(hit.t), hit.place);
}

__device__ __forceinline__ void store_once(Hit* to, const Hit& hit) {
    const auto pair = [](std::uint32_t low, std::uint32_t high) -> std::uint64_t {
        constexpr std::uint32_t kLowHalves = 0x5410;
        return __byte_perm(low, high, kLowHalves);
    };
    store_once(to, pair(hit.cell.x, hit.cell.y) << 32 | float_bits(hit.t),
               pair(hit.normal.y, hit.normal.z) << 32 | pair(hit.cell.z, hit.normal.x));
}

/// What every trace kernel gives a thread: a walk, with the work that its rays come from and its hits go to.
template <Query kQuery, class Work, bool kCounted>
struct Walker {
    static constexpr bool kIsCounted = kCounted;
    static constexpr bool kStoresHitArrays = kQuery == Query::face && !std::is_same_v<Work, StoreFaces>;

    const PassArgs& args;
    const Work& work;
    Walk<kQuery, SharedMemory, LaneCounter<kCounted>> walk;
    std::uint32_t item = 0;
    Ray ray{};           // Takes no registers unless the work needs it again.
    double skipped = 0;  // See ArrayRays::ray.

    /// The whole block calls this.
    __device__ __forceinline__ Walker(const PassArgs& pass, const Work& stage)
        : args(pass),
          work(stage),
          walk(pass.scene, SharedMemory(pass), LaneCounter<kCounted>(pass.counting)) {
        count(Phase::launch);
    }

    __device__ __forceinline__ LaneCounter<kCounted>& counter() { return walk.probe(); }
    __device__ __forceinline__ void count(Phase phase) { counter()(phase); }

    __device__ __forceinline__ std::uint32_t pass_size() const {
        if (args.counted == nullptr) return args.pass.count;
        if (thread_index() == 0) *args.report = *args.counted;
        return args.counted->rays;
    }

    __device__ __forceinline__ bool start(std::uint32_t new_item) {
        item = new_item;
        if constexpr (kStoresHitArrays) {
            ray = work.ray(item, skipped);
        } else {
            ray = ray_of(work, item);
        }
        return walk.start(ray);
    }

    /// Takes up the ray at `place` of the pass, new or paused. False if its walk has already ended.
    __device__ __forceinline__ bool take(std::uint32_t place) {
        const std::uint32_t taken = args.stage.item(args.pass.item(place));
        const float t = args.pass.list != nullptr ? args.paused_t[taken] : 0;
        return start(taken) && walk.resume(t);
    }

    /// Takes steps until `interrupt()` says so after one. False if the walk ended first.
    template <class Interrupt>
    __device__ __forceinline__ bool run_until(Interrupt interrupt) {
        while (walk.step()) {
            if (interrupt()) return true;
        }
        return false;
    }

    __device__ __forceinline__ void pause() const { args.paused_t[item] = walk.t(); }

    __device__ __forceinline__ Fate finish() {
        count(Phase::finish);
        if constexpr (kQuery == Query::face) {
            const Hit hit = public_hit(walk, args.scene.space, [&] { return ray_of(work, item); });
            if constexpr (kStoresHitArrays) {
                work.store(item, hit, skipped);
            } else {
                store_once(work.results + item, hit);
            }
        } else if constexpr (std::is_same_v<Work, StoreHits>) {
            store_once(work.results + item, walk.result());
        } else {
            return deliver(work, item, ray, walk.result());
        }
        return {};
    }
};

}  // namespace voxstage
