#pragma once

#include <utility>

#include "svo/render/film/develop.hpp"
#include "svo/render/scratch.hpp"
#include "svo/render/stages/heat.hpp"
#include "svo/render/stages/lit.hpp"
#include "svo/render/stages/path_tracer.hpp"
#include "svo/render/stages/unlit.hpp"
#include "voxstage/profile.hpp"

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
///
/// A `work` may come in three parts, with work(i) = finish(i, compute(fetch(i))), for the CPU to run
/// `compute` on vectors. `fetch` only reads. `compute` is arithmetic: it follows no pointer and calls no
/// library. What passes between the parts is made of 32-bit members.
namespace voxstage {

constexpr std::size_t scratch_bytes_per_pixel(Shading shading) {
    constexpr std::size_t kTraced = sizeof(Ray) + sizeof(WalkHit);
    if (shading == Shading::path) return PathBuffers::kBytesPerPixel;
    if (shading == Shading::lit) return 3 * kTraced + sizeof(std::uint32_t) + sizeof(LitPoint);
    return is_heat_map(shading) ? 2 * kTraced + sizeof(std::uint32_t) + sizeof(RayStats) : kTraced;
}

template <class Executor>
void run_lit(Executor& executor, const SampleJob& job, CameraHits camera, Scratch& scratch) {
    constexpr Stage kShadow{StageKind::shadow};
    constexpr Stage kOcclusion{StageKind::occlusion};

    auto* kept = scratch.take<std::uint32_t>(camera.pixels.count);
    const std::uint32_t count =
        executor.select({StageKind::camera}, camera.pixels.count, ShadeSky{job, camera}, kept);
    if (count == 0) return;
    const LitQueues queues{scratch.take<LitPoint>(count), scratch.take<Ray>(count),
                           scratch.take<WalkHit>(count), scratch.take<Ray>(count),
                           scratch.take<WalkHit>(count)};
    const bool draft = job.bounces == 0 && job.sky.environment.radiance == nullptr;
    if (draft)
        executor.for_each(kShadow, Step::generate, count, GenerateDraftRays{job, camera, kept, queues});
    if (!draft)
        executor.for_each(kShadow, Step::generate, count, GenerateLightRays{job, camera, kept, queues});
    executor.trace(kShadow, job.scene, {Query::any, queues.shadow_rays, queues.shadow_hits, count});
    if (!draft)
        executor.trace(kOcclusion, job.scene,
                       {Query::any, queues.occlusion_rays, queues.occlusion_hits, count});
    executor.for_each(kOcclusion, Step::shade, count, ShadeLit{job, queues});
}

/// `kept` lists the pixels that the rays belong to, unless each has one.
template <class Executor>
void run_heat(Executor& executor, const SampleJob& job, Stage stage, const RayBatch& batch, PixelBatch pixels,
              const std::uint32_t* kept, Scratch& scratch) {
    auto* stats = scratch.take<RayStats>(batch.count);
    executor.trace(stage, job.scene, batch, stats);
    executor.for_each(stage, Step::shade, batch.count, RecordHeat{job, pixels, kept, stats});
}

template <class Executor>
void run_heat_of_bounce(Executor& executor, const SampleJob& job, CameraHits camera, Scratch& scratch) {
    constexpr Stage kBounce{StageKind::bounce, 1};

    auto* kept = scratch.take<std::uint32_t>(camera.pixels.count);
    const std::uint32_t count =
        executor.select({StageKind::camera}, camera.pixels.count, KeepHits{job, camera}, kept);
    if (count == 0) return;
    Ray* rays = scratch.take<Ray>(count);
    executor.for_each(kBounce, Step::generate, count, GenerateDiffuseRays{job, camera, kept, rays});
    run_heat(executor, job, kBounce, {Query::closest, rays, scratch.take<WalkHit>(count), count},
             camera.pixels, kept, scratch);
}

template <class Executor>
void run_sample(Executor& executor, const SampleJob& job, PixelBatch pixels, Scratch scratch) {
    constexpr Stage kCamera{StageKind::camera};
    if (job.shading == Shading::path) return PathTracer<Executor>(executor, job, pixels, scratch).run();

    const CameraHits camera{pixels, scratch.take<Ray>(pixels.count), scratch.take<WalkHit>(pixels.count)};
    const RayBatch batch{job.camera_query, camera.rays, camera.hits, pixels.count};
    executor.for_each(kCamera, Step::generate, pixels.count, GenerateCameraRays{job, pixels, camera.rays});
    if (is_heat_map(job.shading) && !job.heat_of_bounce)
        return run_heat(executor, job, kCamera, batch, pixels, nullptr, scratch);

    executor.trace(kCamera, job.scene, batch);
    if (job.shading == Shading::lit) return run_lit(executor, job, camera, scratch);
    if (is_heat_map(job.shading)) return run_heat_of_bounce(executor, job, camera, scratch);
    executor.for_each(kCamera, Step::shade, pixels.count, ShadeUnlit{job, camera});
}

/// Runs over the whole image, and uses only for_each.
template <class Executor>
void run_develop(Executor& executor, const DevelopJob& job) {
    const auto over_film = [&](const auto& work) {
        executor.for_each({StageKind::film}, Step::shade, job.film.size.x * job.film.size.y, work);
    };
    Quad* light = nullptr;
    if (job.settings.denoise) {
        light = job.denoise.front;
        Quad* spare = job.denoise.back;
        over_film(SeparateLight{job, spare});
        over_film(EstimateNoise{job, spare, light});
        for (int pass = 0; pass < kDenoisePasses; ++pass) {
            over_film(SmoothLight{job, 1 << pass, light, spare});
            std::swap(light, spare);
        }
    }
    const Exposure exposure = Exposure::of(job, light);
    if (job.linear != nullptr) return over_film(DevelopLinear{job, exposure});
    if (!is_heat_map(job.shading)) return over_film(DevelopPixels{job, exposure});
    const HeatScale heat = heat_scale(job.shading, job.settings);
    over_film(DevelopHeat{job, heat.cold, heat.hot});
}

}  // namespace voxstage
