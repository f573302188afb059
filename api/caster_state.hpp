#pragma once

#include <algorithm>

#include "api/backends.hpp"
#include "api/internals.hpp"
#include "api/worker_pool.hpp"
#include "svo/trace/precise.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"
#include "voxstage/ray_caster.hpp"

// What a RayCaster holds, and the ways in which rays get to its backends.
namespace voxstage {

inline constexpr std::size_t kGpuChunk = 1 << 18;     // Enough to fill the device.
inline constexpr std::size_t kOverlappingChunks = 3;  // One goes up, one comes down, and one is with the CPU.
inline constexpr std::size_t kCpuChunkPerThread = 1 << 15;  // Little enough to stay in the caches.

inline void require_one_each(std::size_t rays, std::size_t answers) {
    if (rays != answers) throw wrong_call("there are {} rays, but room for {} answers", rays, answers);
}

template <class Body>
void for_each_index(std::size_t count, const Body& body) {
    constexpr std::size_t kGrain = 4096;
    parallel_ranges(count, kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) body(i);
    });
}

struct RayCaster::State {
    State(const Scene& source, BackendChoice choice, const Engine& engine) : pool(choice, engine) {
        scene = Internals::resident(source, *pool.borrow()->backend);
    }

    /// Rays and results lie in the backend's own memory.
    template <class Result>
    void cast_in_place(Backend& backend, std::span<const Ray> rays, Result* results,
                       FrameProfile* profile) const {
        constexpr std::size_t kMostRays = 1 << 30;  // A batch counts in 32 bits.
        for (std::size_t first = 0; first < rays.size(); first += kMostRays) {
            const auto part = rays.subspan(first, std::min(kMostRays, rays.size() - first));
            if constexpr (std::is_same_v<Result, WalkHit>) {
                const auto count = static_cast<std::uint32_t>(part.size());
                backend.trace(scene->view(), {Query::closest, part.data(), results + first, count}, profile);
            } else {
                backend.cast(scene->view(), part, results + first, profile);
            }
        }
    }

    template <class Result>
    void cast_on_stream(std::span<const Ray> rays, std::span<Result> results, CudaStream stream,
                        FrameProfile* profile) {
        require_one_each(rays.size(), results.size());
        if (rays.empty()) return;
        require_on_gpu(pool.info(), rays.data(), alignof(Ray), "rays");
        require_on_gpu(pool.info(), results.data(), alignof(Result), "answers");
        const WorkerPool::Loan worker = pool.borrow(stream);
        const StreamScope scope(*worker->backend, stream);
        cast_in_place(*worker->backend, rays, results.data(), profile);
    }

    /// Traces `ray_at(i)` and calls `take(i, result)` for each i below `count`, in chunks and on all threads.
    template <class Result, class RayAt, class Take>
    void cast_in_chunks(std::size_t count, RayAt ray_at, Take take, FrameProfile* profile) {
        const bool copies = pool.where() == Where::gpu;
        const std::size_t chunk = copies ? kGpuChunk : kCpuChunkPerThread * thread_count();
        std::atomic<std::size_t> next = 0;
        const auto work = [&](std::size_t /*worker*/) {
            const WorkerPool::Loan worker = pool.borrow();
            Backend& backend = *worker->backend;
            for (std::size_t first = 0; (first = next.fetch_add(chunk)) < count;) {
                const std::size_t size = std::min(chunk, count - first);
                const Transfer<Ray> rays = worker->rays.reserve<Ray>(backend, size, copies);
                const Transfer<Result> results = worker->results.reserve<Result>(backend, size, copies);
                for_each_index(size, [&](std::size_t i) { rays.host[i] = ray_at(first + i); });
                if (copies) backend.upload(rays.there, std::as_bytes(rays.host));
                cast_in_place(backend, {rays.there, size}, results.there, profile);
                if (copies) backend.download(std::as_writable_bytes(results.host), results.there);
                for_each_index(size, [&](std::size_t i) { take(first + i, results.host[i]); });
            }
        };
        const bool overlaps = copies && profile == nullptr && count > chunk;
        if (!overlaps) return work(0);
        parallel_for(std::min(kOverlappingChunks, divide_up(count, chunk)), work);
    }

    template <class Result>
    void cast_from_host(std::span<const Ray> rays, std::span<Result> results, FrameProfile* profile) {
        require_one_each(rays.size(), results.size());
        if (pool.where() == Where::cpu)
            return cast_in_place(*pool.borrow()->backend, rays, results.data(), profile);
        // CUDA would copy to pinned memory too, but on one thread.
        cast_in_chunks<Result>(
            rays.size(), [&](std::size_t i) { return rays[i]; },
            [&](std::size_t i, const Result& result) { results[i] = result; }, profile);
    }

    /// Calls `take(i, PreciseHit)`.
    template <class Take>
    void cast_precisely(std::span<const PreciseRay> rays, Space space, Take take, FrameProfile* profile) {
        const PreciseRays precise(scene->host(), space);
        cast_in_chunks<WalkHit>(
            rays.size(), [&](std::size_t i) { return precise.narrow(rays[i]); },
            [&](std::size_t i, const WalkHit& hit) { take(i, precise.refine(rays[i], hit)); }, profile);
    }

    std::optional<ResidentScene> scene;  // First, to outlive the work that the pool waits for.
    WorkerPool pool;
};

}  // namespace voxstage
