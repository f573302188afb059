#pragma once

#include "cpu/simd/stage_loop.hpp"
#include "cpu/simd/targets.hpp"
#include "cpu/step_tally.hpp"
#include "cpu/warp_model/frame_model.hpp"
#include "svo/util/parallel.hpp"

// The CPU's two Executors (see svo/render/frame.hpp).
namespace voxstage {

/// Tiles start at multiples of this whatever the number of threads, so the same rays share a packet and the
/// picture stays the same. A lit tile takes about 200 kB, which stays in the second-level cache.
inline constexpr std::uint32_t kTileRays = 1024;

/// Runs all stages of one tile on the calling thread, so that the rays stay in its cache.
class TileExecutor {
public:
    /// With a `profile`, which is only its clock, the steps are added to `tally`.
    TileExecutor(const SimdTarget& target, const FrameProfile* profile, StepTally& tally)
        : target_(target), profile_(profile), tally_(tally), last_ms_(profile ? profile->now_ms() : 0) {
        tally_.start_tile();
    }

    /// For the model of the GPU: a copy of each batch of rays goes to `log`,
    void log_rays_to(std::vector<TracedRays>& log) { log_ = &log; }
    /// and what it found comes back as the tile's RayStats. Without these, they are all 0.
    void set_stats(const RayStats* stats) { stats_ = stats; }

    template <class Work>
    void for_each(Stage stage, Step step, std::uint32_t count, const Work& work) {
        run_stage(work, 0, count);
        record(stage, step, count, count);
    }

    template <class Keep>
    std::uint32_t select(Stage stage, std::uint32_t count, const Keep& keep, std::uint32_t* list) {
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (keep(i)) list[kept++] = i;
        }
        record(stage, Step::compact, count, kept);
        return kept;
    }

    void trace(Stage stage, const TraceScene& scene, const RayBatch& batch) {
        target_.trace(scene, batch);
        if (log_ != nullptr) log_->push_back({stage, batch.query, {batch.rays, batch.rays + batch.count}});
        record(stage, Step::trace, batch.count, 0);
    }

    void trace(Stage stage, const TraceScene& scene, const RayBatch& batch, RayStats* stats) {
        for (std::uint32_t i = 0; i < batch.count; ++i) stats[i] = stats_ != nullptr ? stats_[i] : RayStats{};
        trace(stage, scene, batch);
    }

private:
    void record(Stage stage, Step step, std::uint32_t rays_in, std::uint32_t rays_out) {
        if (profile_ == nullptr) return;
        const double now_ms = profile_->now_ms();
        tally_.add({.stage = stage,
                    .step = step,
                    .duration_ms = now_ms - last_ms_,
                    .rays_in = rays_in,
                    .rays_out = rays_out});
        last_ms_ = now_ms;
    }

    const SimdTarget& target_;
    const FrameProfile* profile_;
    StepTally& tally_;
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
