#pragma once

#include "gpu/schedule/wave_run.hpp"
#include "svo/render/stages/camera.hpp"

namespace voxstage {

/// Runs the stages of svo/render/frame.hpp on one wave: finds the kernels of each work, and leaves the rest
/// to the WaveRun.
class GpuExecutor {
public:
    explicit GpuExecutor(WaveRun& wave) : wave_(wave) {}

    template <class Work>
    void for_each(Stage stage, Step step, std::uint32_t count, const Work& work) {
        wave_.for_each(stage, step, count, for_each_kernel<Work>(), &work);
    }

    /// Where it can, one kernel makes each ray, walks it and shades its hit, so neither is ever stored.
    /// Refilling and counting take the three apart.
    template <class Work>
    Task trace(Stage stage, Query query, Queue queue, Work work, Kept* kept = nullptr) {
        if (queue.count == 0) co_return clear(kept);
        const StageRays fused{stage, query, queue, trace_kernels<Work>(query), &work, kept};
        if (!wave_.is_replay() && wave_.can_trace(fused)) co_return co_await wave_.trace(fused);

        const StoreHits store{{rays_of(stage, queue, work)}, wave_.array(&WaveSlot::hits)};
        if (wave_.is_replay()) {
            co_await wave_.count(stage, query, queue, store, wave_.array(&WaveSlot::stats));
        } else {
            const StageRays apart{stage, query, queue, trace_kernels<StoreHits>(query), &store};
            co_await wave_.trace(apart);
        }
        // What is only stored cannot change which rays come later, so a replay does without it.
        if constexpr (!Work::kOnlyStores) co_await deliver(stage, queue, work, store.results, kept);
    }

    template <class Work>
    Task deliver(Stage stage, Queue queue, Work work, const WalkHit* hits, Kept* kept) {
        if (queue.count == 0) co_return clear(kept);
        co_await wave_.deliver(stage, queue, deliver_kernel<Work>(), &work, hits, kept);
    }

    Task measure(Stage stage, Query query, Queue queue, const Ray* rays, RayStats* stats) {
        if (queue.count == 0) return {};
        return wave_.count(stage, query, queue, {{rays}, wave_.array(&WaveSlot::hits)}, stats);
    }

    template <class Sample>
    void run_whole(Stage stage, Queue queue, const typename Sample::Work& work) {
        if (queue.count > 0)
            wave_.trace_whole(stage, queue, mega_kernel<Sample>(wave_.is_replay()),
                              mega_kernel<Sample>(false), &work);
    }

    /// Stages of so few rays leave the device idle, and each waits for its longest ray and a round trip.
    template <class Rest>
    bool finishes(Stage stage, Queue queue, const typename Rest::Work& work) {
        constexpr std::uint32_t kFewRays = 65536;  // A quarter or three times as many are slower on an H100.
        const bool is_short = queue.count <= kFewRays && 2 * queue.count <= wave_.slice().count;
        if (is_short) run_whole<Rest>(stage, queue, work);
        return is_short;
    }

private:
    static void clear(Kept* kept) {
        if (kept != nullptr) kept->onward.count = kept->shadows.count = 0;
    }

    static const Ray* rays_of(Stage /*stage*/, Queue /*queue*/, const StoredRays& work) { return work.rays; }

    const Ray* rays_of(Stage stage, Queue queue, const CameraSource& work) {
        Ray* rays = wave_.array(&WaveSlot::rays);
        for_each(stage, Step::generate, queue.count, GenerateCameraRays{work.job, rays});
        return rays;
    }

    WaveRun& wave_;
};

}  // namespace voxstage
