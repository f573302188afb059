#pragma once

#include "svo/render/profile.hpp"
#include "svo/render/scratch.hpp"
#include "svo/render/stages.hpp"

/// The order of a frame's stages, written once. A backend supplies the Executor:
///
///     for_each(stage, step, count, work)       calls work(i) for each i below count, in any order
///     select(stage, count, keep, list) -> n    calls keep(i) likewise, and lists the n indices that it kept,
///                                              in no promised order
///     trace(stage, scene, batch)               traces a RayBatch
///     trace(stage, scene, batch, stats)        and also fills in a RayStats for each ray
///
/// Each call sees the results of those before it. `work` and `keep` are plain structs, since the GPU gets
/// them by value; only they may touch the arrays.
namespace voxstage {

constexpr std::size_t scratch_bytes_per_pixel(Shading shading) {
    constexpr std::size_t kTraced = sizeof(Ray) + sizeof(Hit);
    return shading == Shading::lit ? 3 * kTraced + sizeof(std::uint32_t) + sizeof(LitPoint) : kTraced;
}

template <class Executor>
void run_sample(Executor& executor, const SampleJob& job, PixelBatch pixels, Scratch scratch) {
    constexpr Stage kCamera{StageKind::camera};
    constexpr Stage kShadow{StageKind::shadow};
    constexpr Stage kOcclusion{StageKind::occlusion};

    Ray* rays = scratch.take<Ray>(pixels.count);
    Hit* hits = scratch.take<Hit>(pixels.count);
    executor.for_each(kCamera, Step::generate, pixels.count, GenerateCameraRays{job, pixels, rays});
    executor.trace(kCamera, job.scene, {Query::closest, rays, hits, pixels.count});
    if (job.shading != Shading::lit) {
        return executor.for_each(kCamera, Step::shade, pixels.count, ShadeUnlit{job, pixels, rays, hits});
    }

    auto* lit = scratch.take<std::uint32_t>(pixels.count);
    const std::uint32_t count =
        executor.select(kCamera, pixels.count, ShadeSky{job, pixels, rays, hits}, lit);
    const LitQueues queues{scratch.take<LitPoint>(count), scratch.take<Ray>(count), scratch.take<Hit>(count),
                           scratch.take<Ray>(count), scratch.take<Hit>(count)};
    executor.for_each(kShadow, Step::generate, count,
                      GenerateLightRays{job, pixels, rays, hits, lit, queues});
    executor.trace(kShadow, job.scene, {Query::any, queues.shadow_rays, queues.shadow_hits, count});
    executor.trace(kOcclusion, job.scene, {Query::any, queues.occlusion_rays, queues.occlusion_hits, count});
    executor.for_each(kOcclusion, Step::shade, count, ShadeLit{job, pixels, lit, queues});
}

/// Runs over the whole image, and uses only for_each.
template <class Executor>
void run_develop(Executor& executor, const DevelopJob& job) {
    executor.for_each({StageKind::film}, Step::shade, job.film.size.x * job.film.size.y, DevelopPixels{job});
}

}  // namespace voxstage
