#pragma once

#include "svo/render/stages/lit_draft.hpp"
#include "svo/render/stages/panes.hpp"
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

/// Whether a shadow ray that is inside a `pane` gets through that and those after it.
template <class Walks>
SVO_HOST_DEVICE bool gets_out(const SampleJob& job, bool in_pane, Ray ray, Attribute pane, glm::vec3& beam,
                              const Walks& walks) {
    bool is_through = false;
    for (int panes = 1; walks.any(in_pane); ++panes) {
        const WalkHit exit = walks.template trace<Query::leave>(in_pane, ray);
        if (in_pane) ray = leave_pane(job, ray, exit, beam, pane);
        const WalkHit hit = walks.template trace<Query::closest>(in_pane, ray);
        is_through |= in_pane && !hit.found();
        in_pane = panes < kMaxPanes && enter_pane(job, ray, hit, beam, pane);
    }
    return is_through;
}

template <bool kHasGlass, class Walks>
SVO_HOST_DEVICE bool gets_through(const SampleJob& job, bool has_ray, Ray ray, glm::vec3& beam,
                                  const Walks& walks) {
    const WalkHit hit = walks.template trace<kHasGlass ? Query::closest : Query::any>(has_ray, ray);
    if constexpr (kHasGlass) {
        Attribute pane;
        const bool in_pane = enter_pane(job, ray, hit, beam, pane);
        if (gets_out(job, in_pane, ray, pane, beam, walks)) return true;
    }
    return has_ray && !hit.found();
}

/// Takes a path to its end, from its ray of that depth.
template <bool kHasGlass, class Walks>
SVO_HOST_DEVICE void finish_path(const SampleJob& job, Path path, Ray ray, int depth, bool alive,
                                 const Walks& walks) {
    for (; walks.any(alive); ++depth) {
        if (!kHasGlass && only_sky_matters(job, depth)) {
            const WalkHit hit = walks.template trace<Query::any>(alive, ray);
            if (alive) end_path(job, path, ray, escapes(job, ray, hit));
            return;
        }
        WalkHit hit = walks.template trace<Query::closest>(alive, ray);
        const std::uint32_t medium = kHasGlass ? medium_of(job, ray, hit) : kNoVoxel;
        if constexpr (kHasGlass) {
            const WalkHit exit = walks.template trace<Query::leave>(medium != kNoVoxel, ray);
            if (medium != kNoVoxel) hit = cross_medium(job, path, ray, medium, exit);
        }
        Ray shadow;
        const Fate fate = alive ? pass_vertex(job, path, ray, hit, medium, shadow) : Fate{};
        alive = fate.goes_on;
        if (gets_through<kHasGlass>(job, fate.casts_shadow, shadow, path.beam, walks))
            path.light += path.beam;
    }
}

template <bool kHasGlass>
struct WholePath {
    using Work = CameraSource;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        finish_path<kHasGlass>(work.job, new_path(work.job, item), work.ray(item), 0, has_item, walks);
    }
};

template <class Shade, bool kClearGlass = false>
struct WholeLit {
    using Work = Shade;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        const Ray ray = work.ray(item);
        const WalkHit hit = trace_camera_ray(work.job, has_item, ray, walks);
        if constexpr (kClearGlass) WholePath<true>::run(work, item, meets_glass(work.job, hit), walks);
        const bool is_lit = has_item && work.arrive(item, ray, hit);
        if (!walks.any(is_lit)) return;
        LitRays lit{};
        if (is_lit) lit = work.light(item, ray, hit, work.compute(work.fetch(item, ray, hit)));

        const bool sunlit =
            gets_through<kClearGlass>(work.job, lit.point.faces_sun(), lit.shadow, lit.point.sunlight, walks);
        float open_until = kInfinity;
        if constexpr (std::is_same_v<Shade, ShadeLit>)
            open_until = walks.template trace<Query::any>(is_lit, lit.occlusion).t;
        if (is_lit) add_lit(work.job, lit.point, sunlit, open_until);
    }
};

// These two end what stages have begun, for the few items that glass keeps going long after the rest.

struct RestOfPaths {
    using Work = PathWork;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        finish_path<true>(work.job, work.at.load(item), work.ray(item), 1, has_item, walks);
    }
};

struct RestOfPanes {
    using Work = LeavePanes;

    template <class Walks>
    SVO_HOST_DEVICE static void run(const Work& work, std::uint32_t item, bool has_item, const Walks& walks) {
        glm::vec3 beam = work.at.beam(item);
        if (!gets_out(work.at.job, has_item, work.ray(item), work.at.panes[item], beam, walks)) return;
        work.at.beam(item) = beam;
        work.at.shadowed[item] = 0;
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
    if (job.clear_glass) return body.template operator()<WholeLit<ShadeLit, true>>(ShadeLit{source, {}});
    if (is_draft(job)) return body.template operator()<WholeLit<ShadeDraft>>(ShadeDraft{source, {}});
    body.template operator()<WholeLit<ShadeLit>>(ShadeLit{source, {}});
}

}  // namespace voxstage
