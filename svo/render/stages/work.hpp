#pragma once

#include <array>

#include "svo/schedule/queue.hpp"
#include "svo/trace/ray.hpp"

/// A stage's *work* says where the ray of each item comes from, and what becomes of its hit:
///
///     kQueries                    what it may be traced with
///     ray(item) -> Ray            changes nothing, and is called again for a ray that was paused
///     work(item, ray, hit) -> Fate
///
/// The GPU puts both calls into the kernel that walks the ray. It gets the work by value, so that is a plain
/// struct, and only it may touch the wave's arrays.
///
/// The second call may come in parts instead, for the CPU to run `compute` on vectors: see deliver(). `fetch`
/// only reads. `compute` is arithmetic: it follows no pointer and calls no library. What passes between the
/// parts is made of 32-bit members.
namespace voxstage {

template <class Work>
concept ShadesInParts = requires { &Work::arrive; };

template <class Work>
SVO_HOST_DEVICE Fate deliver(const Work& work, std::uint32_t item, const Ray& ray, const WalkHit& hit) {
    if constexpr (ShadesInParts<Work>) {
        if (!work.arrive(item, ray, hit)) return {};
        return work.finish(item, ray, hit, work.compute(work.fetch(item, ray, hit)));
    } else {
        return work(item, ray, hit);
    }
}

/// The base of work whose rays an earlier stage has written.
struct StoredRays {
    static constexpr bool kOnlyStores = false;

    const Ray* rays;

    SVO_HOST_DEVICE Ray ray(std::uint32_t item) const { return rays[item]; }
};

struct StoreHits : StoredRays {
    static constexpr std::array kQueries{Query::closest, Query::any, Query::leave, Query::coarse};
    static constexpr bool kOnlyStores = true;

    WalkHit* results;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        results[item] = hit;
        return {};
    }
};

/// Stores 1 for a ray that meets a voxel, and otherwise 0.
struct StoreFlags : StoredRays {
    static constexpr std::array kQueries{Query::any};
    static constexpr bool kOnlyStores = true;

    std::uint8_t* results;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        results[item] = hit.found() ? 1 : 0;
        return {};
    }
};

}  // namespace voxstage
