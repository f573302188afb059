#pragma once

#include <utility>

#include "svo/render/film/merge.hpp"
#include "svo/render/scratch.hpp"
#include "svo/render/stages/heat.hpp"
#include "svo/render/whole_sample.hpp"
#include "svo/schedule/task.hpp"
#include "voxstage/profile.hpp"

/// The order of a wave's stages, written once. A backend supplies the Executor:
///
///     for_each(stage, step, count, body)                calls body(i) for each i below count, in any order
///     co_await trace(stage, query, queue, work, &kept)  traces the rays of a work (stages/work.hpp), and
///                                                       sorts the items into `kept`, in no promised order
///     co_await deliver(stage, queue, work, hits, &kept) the same, for hits that are stored by item
///     co_await measure(stage, query, queue, rays, stats) finds what tracing each ray takes
///     finishes<Rest>(stage, queue, work)                may take a short queue to its end in one go, as
///                                                       whole_sample.hpp does, and says whether it has
///
/// Each call sees the results of those before it. On the GPU, each `co_await` lets the other waves go on
/// until the survivors are known. The CPU never waits.
///
/// A `body` may come in parts as a work does, with body(i) = finish(i, compute(fetch(i))).
namespace voxstage {

inline std::size_t wave_film_bytes_per_item(const SampleJob& job) {
    return job.sample_bits > 0 ? FilmView::kBytesPerPixel - sizeof(float) : 0;
}

inline std::size_t scratch_bytes_per_item(const SampleJob& job) {
    constexpr std::size_t kList = sizeof(std::uint32_t);
    static_assert(LitArrays::kBytesPerItem <= PathArrays::kBytesPerItem);
    if (job.shading == Shading::path || job.clear_glass)
        return PathArrays::kBytesPerItem + 3 * kList +
               (job.has_glass ? GlassArrays::kBytesPerItem + sizeof(Attribute) + kList : 0);
    if (job.shading == Shading::lit) return LitArrays::kBytesPerItem + 2 * kList;
    return is_heat_map(job.shading) ? sizeof(Ray) + sizeof(RayStats) + kList : 0;
}

/// The job of the wave that takes those pixels. With several samples, merge_samples() must end it.
inline SampleJob wave_of(SampleJob job, Slice pixels, Scratch& scratch) {
    job.pixels = pixels;
    job.wave_film = job.film;
    if (job.sample_bits == 0 || job.film.sums == nullptr) return job;
    const std::uint32_t items = job.item_count();
    job.wave_film = {scratch.take<Quad>(items), scratch.take<Quad>(items), scratch.take<Quad>(items)};
    return job;
}

template <class Executor>
void merge_samples(Executor& executor, const SampleJob& job) {
    if (job.wave_film.sums != job.film.sums)
        executor.for_each({StageKind::film}, Step::shade, job.pixels.count, MergeSamples{job});
}

inline constexpr Stage kCameraStage{StageKind::camera};

template <class Executor>
Task run_unlit(Executor& executor, const SampleJob& job) {
    co_await executor.trace(kCameraStage, job.camera_query, {nullptr, job.item_count()}, ShadeUnlit{{job}});
}

/// Takes shadow rays through the panes in their way. It overwrites their list, and `spare`.
template <class Executor>
Task trace_through_panes(Executor& executor, std::uint8_t depth, Queue queue, std::uint32_t* spare,
                         const PaneWork& at) {
    const Stage medium{StageKind::medium, depth};
    const LeavePanes leave{{at.shadow_rays}, at};
    for (int pane = 0; queue.count > 0; ++pane) {
        Kept in_glass{{spare}};
        co_await executor.trace({StageKind::shadow, depth}, Query::closest, queue,
                                EnterPanes{{at.shadow_rays}, at}, &in_glass);
        spare = std::exchange(queue, in_glass.onward).list;
        if (pane == kMaxPanes || (pane == 0 && executor.template finishes<RestOfPanes>(medium, queue, leave)))
            break;
        co_await executor.trace(medium, Query::leave, queue, leave);
    }
}

template <class Executor>
Task run_lit(Executor& executor, const SampleJob& job, Scratch scratch) {
    constexpr Stage kShadow{StageKind::shadow};
    constexpr Stage kOcclusion{StageKind::occlusion};
    const Queue all{nullptr, job.item_count()};
    const LitArrays at{scratch.take<LitPoint>(all.count), scratch.take<Ray>(all.count),
                       scratch.take<Ray>(all.count), scratch.take<std::uint8_t>(all.count)};
    Kept kept{{scratch.take<std::uint32_t>(all.count)}};
    if (is_draft(job)) {
        co_await executor.trace(kCameraStage, job.camera_query, all, ShadeDraft{{job}, at}, &kept);
        co_await executor.trace(kShadow, Query::any, kept.onward,
                                FinishDraft{{at.shadow_rays}, job, at.points});
        co_return;
    }
    kept.shadows.list = scratch.take<std::uint32_t>(all.count);
    co_await executor.trace(kCameraStage, job.camera_query, all, ShadeLit{{job}, at}, &kept);
    if (job.clear_glass) {
        const PaneWork panes{job,
                             at.shadow_rays,
                             at.shadowed,
                             scratch.take<Attribute>(all.count),
                             reinterpret_cast<std::byte*>(at.points) + offsetof(LitPoint, sunlight),
                             sizeof(LitPoint)};
        co_await trace_through_panes(executor, 0, kept.shadows, scratch.take<std::uint32_t>(all.count),
                                     panes);
    } else {
        co_await executor.trace(kShadow, Query::any, kept.shadows, StoreFlags{{at.shadow_rays}, at.shadowed});
    }
    co_await executor.trace(kOcclusion, Query::any, kept.onward, FinishLit{{at.occlusion_rays}, job, at});
}

template <class Executor>
Task run_heat(Executor& executor, const SampleJob& job, Scratch scratch) {
    const Queue all{nullptr, job.item_count()};
    Ray* rays = scratch.take<Ray>(all.count);
    auto* stats = scratch.take<RayStats>(all.count);
    if (!job.heat_of_bounce) {
        executor.for_each(kCameraStage, Step::generate, all.count, GenerateCameraRays{job, rays});
        co_await executor.measure(kCameraStage, job.camera_query, all, rays, stats);
        co_return executor.for_each(kCameraStage, Step::shade, all.count, RecordHeat{job, all, stats});
    }
    constexpr Stage kBounce{StageKind::bounce, 1};
    Kept kept{{scratch.take<std::uint32_t>(all.count)}};
    co_await executor.trace(kCameraStage, job.camera_query, all, BounceOnce{{job}, rays}, &kept);
    co_await executor.measure(kBounce, Query::closest, kept.onward, rays, stats);
    executor.for_each(kBounce, Step::shade, kept.onward.count, RecordHeat{job, kept.onward, stats});
}

/// All live paths are traced to their next vertex, and the survivors compacted, until none is left.
template <class Executor>
Task run_paths(Executor& executor, const SampleJob& job, Scratch scratch) {
    const std::uint32_t items = job.item_count();
    const auto new_list = [&] { return scratch.take<std::uint32_t>(items); };
    const PathArrays at{scratch.take<Path>(items), scratch.take<Ray>(items), scratch.take<Ray>(items),
                        scratch.take<std::uint8_t>(items)};
    const std::array lists{new_list(), new_list()};
    Kept kept{.shadows = {new_list()}};
    const PathWork work{{at.rays}, job, at};

    GlassWork glass{work, {}};
    PaneWork panes{job,
                   at.shadow_rays,
                   at.shadowed,
                   nullptr,
                   reinterpret_cast<std::byte*>(at.paths) + offsetof(Path, beam),
                   sizeof(Path)};
    std::uint32_t* spare = nullptr;
    if (job.has_glass) {
        glass.glass = {scratch.take<WalkHit>(items), new_list()};
        panes.panes = scratch.take<Attribute>(items);
        spare = new_list();
        executor.for_each(kCameraStage, Step::generate, items, StartPaths{job, at});
    }

    Queue live{nullptr, items};
    for (std::uint8_t depth = 0; live.count > 0; ++depth) {
        const Stage stage{depth == 0 ? StageKind::camera : StageKind::bounce, depth};
        if (only_sky_matters(job, depth))
            co_return co_await executor.trace(stage, Query::any, live, LastVertex{work});

        kept.onward.list = lists[depth % 2];
        if (job.has_glass) {
            if (depth > 0 && executor.template finishes<RestOfPaths>({StageKind::sample, depth}, live, work))
                break;
            Kept in_glass{{spare}};
            co_await executor.trace(stage, Query::closest, live, FindMedia{glass}, &in_glass);
            co_await executor.trace({StageKind::medium, depth}, Query::leave, in_glass.onward,
                                    CrossMedia{glass});
            co_await executor.deliver(stage, live, VertexAfterMedia{glass}, glass.glass.hits, &kept);
            co_await trace_through_panes(executor, depth, kept.shadows, spare, panes);
        } else {
            if (depth == 0)
                co_await executor.trace(stage, Query::closest, live, FirstVertex{{job}, at}, &kept);
            if (depth > 0) co_await executor.trace(stage, Query::closest, live, NextVertex{work}, &kept);
            co_await executor.trace({StageKind::shadow, depth}, Query::any, kept.shadows,
                                    StoreFlags{{at.shadow_rays}, at.shadowed});
        }
        live = kept.onward;
    }
}

template <class Executor>
Task run_lit_with_clear_glass(Executor& executor, const SampleJob& job, Scratch scratch) {
    co_await run_lit(executor, job, scratch);
    co_await run_paths(executor, job, scratch);
}

/// `job` is a wave's, and must outlive the task.
template <class Executor>
Task run_stages(Executor& executor, const SampleJob& job, Scratch scratch) {
    if (job.shading == Shading::path) return run_paths(executor, job, scratch);
    if (job.clear_glass) return run_lit_with_clear_glass(executor, job, scratch);
    if (job.shading == Shading::lit) return run_lit(executor, job, scratch);
    return is_heat_map(job.shading) ? run_heat(executor, job, scratch) : run_unlit(executor, job);
}

}  // namespace voxstage
