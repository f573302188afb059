#pragma once

#include "cpu/simd/path_vertices.hpp"
#include "cpu/simd/targets.hpp"
#include "cpu/step_tally.hpp"
#include "cpu/warp_model/frame_model.hpp"
#include "svo/render/stages/camera.hpp"
#include "svo/schedule/task.hpp"
#include "svo/util/parallel.hpp"

// The CPU's two Executors (see svo/render/frame.hpp).
namespace voxstage {

/// Tiles start at multiples of this whatever the number of threads, so the same rays share a packet and the
/// picture stays the same. A lit tile takes about 200 kB, which stays in the second-level cache.
inline constexpr std::uint32_t kTileRays = 1024;

/// What a thread keeps from tile to tile, on cache lines of its own.
struct alignas(128) TileMemory {
    // By slot, as the vector walks want them.
    std::array<Ray, kTileRays> rays;
    std::array<WalkHit, kTileRays> hits;
    std::array<std::uint32_t, kTileRays> slots;
    std::vector<path_vertices::Visit> visits;
    StepTally tally;
};

/// Runs all stages of one tile on the calling thread, so that the rays stay in its cache.
class TileExecutor {
public:
    using Done = std::suspend_never;

    /// With a `profile`, which is only its clock, the steps are added to the memory's tally.
    TileExecutor(const SimdTarget& target, const TraceScene& scene, const FrameProfile* profile,
                 TileMemory& memory)
        : target_(target),
          scene_(scene),
          profile_(profile),
          memory_(memory),
          last_ms_(profile ? profile->now_ms() : 0) {
        memory_.tally.start_tile();
    }

    /// For the model of the GPU: a copy of each batch of rays goes to `log`,
    void log_rays_to(std::vector<TracedRays>& log) { log_ = &log; }
    /// and what it found comes back as the RayStats of the tile's slots. Without these, they are all 0.
    void set_stats(const RayStats* stats) { stats_ = stats; }

    template <class Body>
    void for_each(Stage stage, Step step, std::uint32_t count, const Body& body) {
        run_stage(body, 0, count);
        record(stage, step, count, count);
    }

    template <class Work>
    Done trace(Stage stage, Query query, Queue queue, const Work& work, Kept* kept = nullptr) {
        const Ray* rays = rays_by_slot(stage, queue, work);
        const WalkHit* hits = trace_slots(stage, query, queue, rays);
        Sorter sorter(kept);
        if constexpr (ShadesInParts<Work>) {
            std::uint32_t count = 0;
            for (std::uint32_t slot = 0; slot < queue.count; ++slot) {
                if (work.arrive(queue.item(slot), rays[slot], hits[slot])) memory_.slots[count++] = slot;
            }
            record(stage, Step::compact, queue.count, count);
            for_each(stage, Step::shade, count,
                     ShadeSlots<Work>{work, queue, memory_.slots.data(), rays, hits, &sorter});
        } else {
            shade(work, queue, sorter, [&](std::uint32_t slot) { return std::tie(rays[slot], hits[slot]); });
            record(stage, Step::shade, queue.count, sorter.onward());
        }
        return {};
    }

    template <class Work>
    Done deliver(Stage stage, Queue queue, const Work& work, const WalkHit* hits, Kept* kept) {
        Sorter sorter(kept);
        shade(work, queue, sorter, [&](std::uint32_t slot) {
            return std::tie(work.rays[queue.item(slot)], hits[queue.item(slot)]);
        });
        record(stage, Step::shade, queue.count, sorter.onward());
        return {};
    }

    /// A tile has no round trips to spare.
    template <class Rest>
    static bool finishes(Stage /*stage*/, Queue /*queue*/, const typename Rest::Work& /*work*/) {
        return false;
    }

    Done measure(Stage stage, Query query, Queue queue, const Ray* rays, RayStats* stats) {
        trace_slots(stage, query, queue, rays_by_slot(stage, queue, StoredRays{rays}));
        for (std::uint32_t slot = 0; slot < queue.count; ++slot)
            stats[queue.item(slot)] = stats_ != nullptr ? stats_[slot] : RayStats{};
        return {};
    }

    /// Traces rays that lie by slot into `hits`, or if that is null, into memory that lasts until the next
    /// stage.
    const WalkHit* trace_slots(Stage stage, Query query, Queue queue, const Ray* rays,
                               WalkHit* hits = nullptr) {
        if (hits == nullptr) hits = memory_.hits.data();
        if (queue.count == 0) return hits;
        target_.trace(scene_, {query, rays, hits, queue.count});
        if (log_ != nullptr) log_->push_back(TracedRays::of(stage, query, queue, rays));
        record(stage, Step::trace, queue.count, 0);
        return hits;
    }

private:
    /// Lists the items that go on.
    class Sorter {
    public:
        explicit Sorter(Kept* kept) : kept_(kept) {
            if (kept != nullptr) kept->onward.count = kept->shadows.count = 0;
        }

        void add(std::uint32_t item, Fate fate) const {
            if (kept_ == nullptr) return;
            if (fate.goes_on) kept_->onward.list[kept_->onward.count++] = item;
            if (fate.casts_shadow) kept_->shadows.list[kept_->shadows.count++] = item;
        }

        std::uint32_t onward() const { return kept_ != nullptr ? kept_->onward.count : 0; }

    private:
        Kept* kept_;
    };

    /// `traced(slot)` gives a ray and its hit.
    template <class Work, class Traced>
    void shade(const Work& work, Queue queue, const Sorter& sorter, Traced traced) {
        if constexpr (PassesVertices<Work>) {
            path_vertices::pass_all(work, queue, traced, memory_.visits,
                                    [&](std::uint32_t item, Fate fate) { sorter.add(item, fate); });
        } else {
            for (std::uint32_t slot = 0; slot < queue.count; ++slot) {
                const auto [ray, hit] = traced(slot);
                sorter.add(queue.item(slot), work(queue.item(slot), ray, hit));
            }
        }
    }

    /// The parts of a work, over the listed slots.
    template <class Work>
    struct ShadeSlots {
        Work work;
        Queue queue;
        const std::uint32_t* slots;
        const Ray* rays;
        const WalkHit* hits;
        const Sorter* sorter;

        SVO_HOST_DEVICE auto fetch(std::uint32_t i) const {
            return work.fetch(queue.item(slots[i]), rays[slots[i]], hits[slots[i]]);
        }
        SVO_HOST_DEVICE auto compute(const auto& fetched) const { return work.compute(fetched); }
        SVO_HOST_DEVICE void finish(std::uint32_t i, const auto& computed) const {
            const std::uint32_t item = queue.item(slots[i]);
            sorter->add(item, work.finish(item, rays[slots[i]], hits[slots[i]], computed));
        }
    };

    const Ray* rays_by_slot(Stage stage, Queue queue, const CameraSource& source) {
        for_each(stage, Step::generate, queue.count, GenerateCameraRays{source.job, memory_.rays.data()});
        return memory_.rays.data();
    }

    const Ray* rays_by_slot(Stage stage, Queue queue, const StoredRays& source) {
        if (queue.list == nullptr) return source.rays;
        for (std::uint32_t slot = 0; slot < queue.count; ++slot)
            memory_.rays[slot] = source.rays[queue.list[slot]];
        record(stage, Step::generate, queue.count, queue.count);
        return memory_.rays.data();
    }

    void record(Stage stage, Step step, std::uint32_t rays_in, std::uint32_t rays_out) {
        if (profile_ == nullptr || rays_in == 0) return;
        const double now_ms = profile_->now_ms();
        memory_.tally.add({.stage = stage,
                           .step = step,
                           .duration_ms = now_ms - last_ms_,
                           .rays_in = rays_in,
                           .rays_out = rays_out});
        last_ms_ = now_ms;
    }

    const SimdTarget& target_;
    const TraceScene& scene_;
    const FrameProfile* profile_;
    TileMemory& memory_;
    double last_ms_;
    std::vector<TracedRays>* log_ = nullptr;
    const RayStats* stats_ = nullptr;
};

/// Runs one stage at a time over the whole image, on all threads.
struct ImageExecutor {
    static constexpr std::size_t kGrain = 8192;

    FrameProfile* profile;

    template <class Work>
    void for_each(Stage stage, Step step, std::uint32_t count, const Work& work) {
        const double start_ms = profile ? profile->now_ms() : 0;
        parallel_ranges(count, kGrain, [&](std::size_t begin, std::size_t end) {
            run_stage(work, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
        });
        if (profile == nullptr) return;
        profile->steps.push_back({.stage = stage,
                                  .step = step,
                                  .start_ms = start_ms,
                                  .duration_ms = profile->now_ms() - start_ms,
                                  .rays_in = count,
                                  .rays_out = count});
    }
};

}  // namespace voxstage
