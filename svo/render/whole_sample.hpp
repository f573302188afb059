#pragma once

#include "svo/render/stages/lit_draft.hpp"
#include "svo/render/stages/path.hpp"
#include "svo/render/stages/unlit.hpp"

/// The `mega` schedule: what frame.hpp does to a wave a stage at a time, one thread does here to one item,
/// with all its state in registers. The lanes of a warp go through it together, whether they have a ray or
/// not:
///
///     walks.trace<query>(has_ray, ray) -> WalkHit   a miss without a ray
///     walks.any(condition)                          whether it holds in any lane
namespace voxstage {

template <class Walks>
SVO_HOST_DEVICE WalkHit trace_camera_ray(const SampleJob& job, bool has_item, const Ray& ray,
                                         const Walks& walks) {
    if (job.camera_query == Query::coarse) return walks.template trace<Query::coarse>(has_item, ray);
    return walks.template trace<Query::closest>(has_item, ray);
}

struct WholeUnlit {
    using Work = ShadeUnlit;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        const Ray ray = work.ray(item);
        const WalkHit hit = trace_camera_ray(work.job, has_item, ray, walks);
        if (has_item) deliver(work, item, ray, hit);
    }
};

template <class Shade>
struct WholeLit {
    using Work = Shade;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        const Ray ray = work.ray(item);
        const WalkHit hit = trace_camera_ray(work.job, has_item, ray, walks);
        const bool is_lit = has_item && work.arrive(item, ray, hit);
        if (!walks.any(is_lit)) return;
        LitRays lit{};
        if (is_lit) lit = work.light(item, ray, hit, work.compute(work.fetch(item, ray, hit)));

        const bool faces_sun = lit.point.faces_sun();
        const bool sunlit = !walks.template trace<Query::any>(faces_sun, lit.shadow).found() && faces_sun;
        float open_until = kInfinity;
        if constexpr (std::is_same_v<Shade, ShadeLit>)
            open_until = walks.template trace<Query::any>(is_lit, lit.occlusion).t;
        if (is_lit) add_lit(work.job, lit.point, sunlit, open_until);
    }
};

template <bool kHasGlass>
struct WholePath {
    using Work = CameraSource;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool alive, const Walks& walks) {
        const SampleJob& job = work.job;
        Path path = new_path(job, item);
        Ray ray = work.ray(item);
        for (int depth = 0; walks.any(alive); ++depth) {
            if (!kHasGlass && only_sky_matters(job, depth)) {
                const WalkHit hit = walks.template trace<Query::any>(alive, ray);
                if (alive) end_path(job, path, ray, escapes(job, ray, hit));
                return;
            }
            WalkHit hit = walks.template trace<Query::closest>(alive, ray);
            const std::uint32_t medium = kHasGlass ? cross_medium(job, path, ray, hit, walks) : kNoVoxel;
            Ray shadow;
            const Fate fate = alive ? pass_vertex(job, path, ray, hit, medium, shadow) : Fate{};
            alive = fate.goes_on;
            if (gets_through(job, fate.casts_shadow, shadow, path.beam, walks)) path.light += path.beam;
        }
    }

    /// If the ray starts in glass, takes its hit to where that ends. Returns the medium.
    template <class Walks>
    SVO_HOST_DEVICE static std::uint32_t cross_medium(const SampleJob& job, Path& path, const Ray& ray,
                                                      WalkHit& hit, const Walks& walks) {
        const std::uint32_t medium = medium_of(job, ray, hit);
        const WalkHit exit = walks.template trace<Query::leave>(medium != kNoVoxel, ray);
        if (medium == kNoVoxel) return medium;
        hit = exit;
        path.throughput *= tint_until(job, job.scene.attributes[medium], ray, exit);
        return medium;
    }

    template <class Walks>
    SVO_HOST_DEVICE static bool gets_through(const SampleJob& job, bool has_ray, Ray ray, glm::vec3& beam,
                                             const Walks& walks) {
        if constexpr (!kHasGlass) {
            return !walks.template trace<Query::any>(has_ray, ray).found() && has_ray;
        } else {
            bool is_through = false;
            for (int panes = 0; walks.any(has_ray); ++panes) {
                const WalkHit hit = walks.template trace<Query::closest>(has_ray, ray);
                is_through |= has_ray && !hit.found();
                Attribute pane;
                has_ray = panes < kMaxPanes && enter_pane(job, ray, hit, beam, pane);
                const WalkHit exit = walks.template trace<Query::leave>(has_ray, ray);
                if (has_ray) ray = leave_pane(job, ray, exit, beam, pane);
            }
            return is_through;
        }
    }
};

/// Calls `body.template operator()<Sample>(work)` with the one of the above that does `job`, and its Work.
template <class Body>
void with_whole_sample(const SampleJob& job, const Body& body) {
    const CameraSource source{job};
    if (job.shading == Shading::path && job.has_glass)
        return body.template operator()<WholePath<true>>(source);
    if (job.shading == Shading::path) return body.template operator()<WholePath<false>>(source);
    if (job.shading != Shading::lit) return body.template operator()<WholeUnlit>(ShadeUnlit{source});
    if (is_draft(job)) return body.template operator()<WholeLit<ShadeDraft>>(ShadeDraft{source, {}});
    body.template operator()<WholeLit<ShadeLit>>(ShadeLit{source, {}});
}

}  // namespace voxstage
