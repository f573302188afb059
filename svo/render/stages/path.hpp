#pragma once

#include "svo/render/stages/path_arrive.hpp"
#include "svo/render/stages/path_glass.hpp"
#include "svo/render/stages/path_scatter.hpp"

// `path`: the work of its stages, around what happens at one vertex.
namespace voxstage {

/// Whether the rays of that depth can only add the sky's light, so that Query::any will do.
SVO_HOST_DEVICE bool only_sky_matters(const SampleJob& job, int depth) {
    return depth > 0 && depth >= job.bounces && !job.has_glass && !job.has_emission;
}

/// Ends a path whose ray meets nothing, or meets something that it will not go on from.
SVO_HOST_DEVICE void end_path(const SampleJob& job, Path& path, const Ray& ray, bool escapes) {
    if (escapes) Arrival{job, path, ray}.escape();
    if (escapes && path.is_camera_ray()) return job.film_at(path.film_index).add_light({path.light, 0});
    add_surface_light(job, path.film_index, path.light, path.is_caught != 0);
}

SVO_HOST_DEVICE bool escapes(const SampleJob& job, const Ray& ray, const WalkHit& hit) {
    return !hit.found() && !meets_ground(job, ray);
}

/// Ends the path, unless it goes on from the vertex at the end of its `ray`.
SVO_HOST_DEVICE bool reaches_vertex(const SampleJob& job, Path& path, const Ray& ray, const WalkHit& hit,
                                    std::uint32_t medium) {
    // `lit` has finished the pixels that see no glass.
    if (job.clear_glass && path.is_camera_ray() && medium == kNoVoxel && !meets_glass(job, hit)) return false;
    const bool escaped = escapes(job, ray, hit);
    if (!escaped && Arrival{job, path, ray}.goes_on(hit, medium)) return true;
    end_path(job, path, ray, escaped);
    return false;
}

/// Takes a path through that vertex. If it goes on, `ray` becomes the next one.
SVO_HOST_DEVICE Fate pass_vertex(const SampleJob& job, Path& path, Ray& ray, const WalkHit& hit,
                                 std::uint32_t medium, Ray& shadow_ray) {
    if (!reaches_vertex(job, path, ray, hit, medium)) return {};
    ray = Scatter<Draws>{job, path, {path.sampler()}, shadow_ray}(ray, path_vertex(job, ray, hit, medium),
                                                                  medium);
    return {.goes_on = true, .casts_shadow = path.casts_shadow()};
}

/// By item. A path never splits, and casts one shadow ray at a time.
struct PathArrays {
    static constexpr std::size_t kBytesPerItem = sizeof(Path) + 2 * sizeof(Ray) + 1;

    Path* paths;
    Ray* rays;
    Ray* shadow_rays;
    std::uint8_t* shadowed;

    /// With the light of its last shadow ray, which has been traced since.
    SVO_HOST_DEVICE Path load(std::uint32_t item) const {
        Path path = paths[item];
        const bool is_blocked = shadowed[item] != 0;
        if (path.casts_shadow() && !is_blocked) path.light += path.beam;
        return path;
    }
};

/// The call of a work that is PassesVertices.
template <class Work>
SVO_HOST_DEVICE Fate pass_item(const Work& work, std::uint32_t item, Ray ray, const WalkHit& hit) {
    Path path = work.path_of(item);
    const Fate fate = pass_vertex(work.job, path, ray, hit, work.medium_at(item), work.at.shadow_rays[item]);
    if (!fate.goes_on) return fate;
    work.at.paths[item] = path;
    work.at.rays[item] = ray;
    return fate;
}

template <class Work>
concept PassesVertices = requires { &Work::path_of; };

struct FirstVertex : CameraSource {
    static constexpr std::array kQueries{Query::closest};

    PathArrays at;

    SVO_HOST_DEVICE Path path_of(std::uint32_t item) const { return new_path(job, item); }
    SVO_HOST_DEVICE static std::uint32_t medium_at(std::uint32_t /*item*/) { return kNoVoxel; }
    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return pass_item(*this, item, ray, hit);
    }
};

/// The base of the later stages' work.
struct PathWork : StoredRays {
    static constexpr std::array kQueries{Query::closest};

    SampleJob job;
    PathArrays at;
};

struct NextVertex : PathWork {
    SVO_HOST_DEVICE Path path_of(std::uint32_t item) const { return at.load(item); }
    SVO_HOST_DEVICE static std::uint32_t medium_at(std::uint32_t /*item*/) { return kNoVoxel; }
    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return pass_item(*this, item, ray, hit);
    }
};

/// Where only the sky matters.
struct LastVertex : PathWork {
    static constexpr std::array kQueries{Query::any};

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        Path path = at.load(item);
        end_path(job, path, ray, escapes(job, ray, hit));
        return {};
    }
};

// With glass, a ray may have to be traced twice before its vertex is known, so hits are stored.

struct GlassArrays {
    static constexpr std::size_t kBytesPerItem = sizeof(WalkHit) + sizeof(std::uint32_t);

    WalkHit* hits;
    std::uint32_t* media;  // As medium_of() gives them.
};

struct StartPaths {
    SampleJob job;
    PathArrays at;

    SVO_HOST_DEVICE void operator()(std::uint32_t item) const { finish(item, compute(fetch(item))); }

    SVO_HOST_DEVICE PixelSample fetch(std::uint32_t item) const {
        const PixelSample sample = job.sample_of(item);
        job.film.prefetch(sample.pixel, true);
        return sample;
    }
    SVO_HOST_DEVICE Aim compute(PixelSample sample) const { return aim_at(job, sample); }
    SVO_HOST_DEVICE void finish(std::uint32_t item, const Aim& aim) const {
        at.rays[item] = camera_ray(job, aim);
        at.paths[item] = new_path(job, item, aim.pixel - job.film.origin, aim.sampler);
    }
};

struct GlassWork : PathWork {
    GlassArrays glass;
};

/// Keeps the rays that start in glass.
struct FindMedia : GlassWork {
    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        const std::uint32_t medium = medium_of(job, ray, hit);
        glass.hits[item] = hit;
        glass.media[item] = medium;
        return {.goes_on = medium != kNoVoxel};
    }
};

/// Gives those rays their true ends, and the tint of the way there.
struct CrossMedia : GlassWork {
    static constexpr std::array kQueries{Query::leave};

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& exit) const {
        glass.hits[item] = cross_medium(job, at.paths[item], ray, glass.media[item], exit);
        return {};
    }
};

struct VertexAfterMedia : GlassWork {
    SVO_HOST_DEVICE Path path_of(std::uint32_t item) const { return at.load(item); }
    SVO_HOST_DEVICE std::uint32_t medium_at(std::uint32_t item) const { return glass.media[item]; }
    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return pass_item(*this, item, ray, hit);
    }
};

}  // namespace voxstage
