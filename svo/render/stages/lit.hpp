#pragma once

#include "svo/render/light/bsdf.hpp"
#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

// `lit`: a shadow ray and an occlusion ray for each hit. All shading is done before they are traced, and they
// only decide how much of it counts.
namespace voxstage {

struct alignas(16) LitPoint {
    glm::vec3 certain;  // Whatever the two rays meet.
    std::uint32_t film_index;
    alignas(16) glm::vec3 sunlight;
    bool is_caught;  // As in Veil.
    alignas(16) glm::vec3 skylight;

    SVO_HOST_DEVICE void put_behind(const Veil& veil) {
        certain = certain * veil.lets_through + veil.light;
        sunlight *= veil.lets_through;
        skylight *= veil.lets_through;
    }

    /// Otherwise it needs no shadow ray.
    SVO_HOST_DEVICE bool faces_sun() const { return peak(sunlight) > 0; }
};

struct LitRays {
    LitPoint point;
    Ray shadow;
    Ray occlusion;
};

/// By item.
struct LitArrays {
    static constexpr std::size_t kBytesPerItem = sizeof(LitPoint) + 2 * sizeof(Ray) + 1;

    LitPoint* points;
    Ray* shadow_rays;
    Ray* occlusion_rays;
    std::uint8_t* shadowed;
};

/// Finishes an item that sees the sky. True if it sees a surface instead, unless that is left to a path.
SVO_HOST_DEVICE bool sees_surface(const SampleJob& job, std::uint32_t item, const Ray& ray,
                                  const WalkHit& hit) {
    if (hit.found() || meets_ground(job, ray)) return !(job.clear_glass && meets_glass(job, hit));
    const FilmPixel pixel = job.film_at(job.film_index(item));
    pixel.add_light({see_background(job, pixel, ray), 0});
    return false;
}

/// Finishes an item whose occlusion ray met a voxel at `open_until`, if at all.
SVO_HOST_DEVICE void add_lit(const SampleJob& job, const LitPoint& point, bool sunlit, float open_until) {
    // What hides the sky reflects some light itself, and more of it the farther away it is.
    constexpr float kInCorners = 0.2F;
    const float open = glm::min(open_until / job.occlusion_reach, 1.0F);
    glm::vec3 light = point.certain + point.skylight * (kInCorners + (1 - kInCorners) * open * open);
    if (sunlit) light += point.sunlight;
    add_surface_light(job, point.film_index, light, point.is_caught);
}

struct ShadeLit : CameraSource {
    LitArrays to;

    struct Fetched {
        Sighting seen;
        PixelSample at;
    };

    struct Drawn {
        Entry entry;
        glm::ivec2 pixel;
        glm::vec2 light;   // Random numbers,
        glm::vec3 to_sun;  // and where they aim if there is no environment.
        glm::vec3 local;   // The occlusion ray's direction, about the normal.
    };

    SVO_HOST_DEVICE bool arrive(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return sees_surface(job, item, ray, hit);
    }

    SVO_HOST_DEVICE Fetched fetch(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return {Sighting::of(ray, hit), job.sample_of(item)};
    }

    SVO_HOST_DEVICE Drawn compute(const Fetched& in) const {
        const Sampler sampler = job.sampler_at(in.at);
        const glm::vec2 light = sampler.pair(Use::light);
        return {in.seen.entry(job.scene.tree), in.at.pixel, light, job.sky.sun_direction(light),
                cosine_direction(sampler.pair(Use::bounce))};
    }

    SVO_HOST_DEVICE Fate finish(std::uint32_t item, const Ray& ray, const WalkHit& hit,
                                const Drawn& drawn) const {
        const LitRays lit = light(item, ray, hit, drawn);
        to.points[item] = lit.point;
        to.occlusion_rays[item] = lit.occlusion;
        if (lit.point.faces_sun()) to.shadow_rays[item] = lit.shadow;
        return {.goes_on = true, .casts_shadow = lit.point.faces_sun()};
    }

    SVO_HOST_DEVICE LitRays light(std::uint32_t item, const Ray& ray, const WalkHit& hit,
                                  const Drawn& drawn) const {
        Vertex vertex = seen_vertex(job, ray, hit, drawn.entry);
        const std::uint32_t film_index = job.film_index(item, drawn.pixel);
        const Veil veil = show_vertex(job, job.film_at(film_index), ray, vertex);

        const Basis basis = Basis::around(vertex.normal);
        const LightSample sun = job.sky.sample_source(drawn.light, drawn.to_sun);
        const glm::vec3 bounce = basis.to_world(drawn.local);
        const float sun_pdf = glm::dot(vertex.normal, sun.direction) * (1 / kPi);
        const bool sunny = sun_pdf > 0 && sun.pdf > 0 && !meets_ground(job, {vertex.point, 0, sun.direction});
        const glm::vec3 sunlight = sunny ? sun.radiance * (1 / sun.pdf) : glm::vec3(0);
        const Lobes lobes =
            lobes_of(vertex.colour, vertex.material, view_cosine(ray, vertex.normal), vertex.material.ior);
        // No ray goes into glass, so it shows its own colour, darkened as if by depth unless it is a cloud.
        const glm::vec3 matte =
            lobes.diffuse + vertex.colour * ((vertex.material.scattering > 0 ? 1 : 0.6F) * lobes.transmitted);
        LitPoint point{vertex.colour * (vertex.material.emission * job.emission_strength), film_index,
                       sunny ? matte * sunlight * (sun_pdf * mis_weight(sun.pdf, sun_pdf)) : glm::vec3(0),
                       veil.is_caught, matte * job.sky.beside_sample(bounce, drawn.local.z * (1 / kPi))};
        if (vertex.material.kind != MaterialKind::diffuse) {
            constexpr float kLeastRoughness = 0.3F;  // The highlight has only the sun's samples to go by.
            const Microfacets facets = Microfacets::of(glm::max(vertex.material.roughness, +kLeastRoughness));
            if (sunny)
                point.sunlight += lobes.glossy * sunlight *
                                  facets.pdf(basis.to_local(-ray.direction), basis.to_local(sun.direction));
            // Without the sun, which the highlight has counted.
            point.skylight += lobes.glossy * job.sky.haze(glm::reflect(ray.direction, vertex.normal));
        }
        point.put_behind(veil);
        return {point, clip(job.cutaway, {.origin = vertex.point, .direction = sun.direction}),
                clip(job.cutaway, {vertex.point, 0, bounce, job.occlusion_reach})};
    }
};

/// On the occlusion rays, once the shadow rays have been traced.
struct FinishLit : StoredRays {
    static constexpr std::array kQueries{Query::any};

    SampleJob job;
    LitArrays from;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        const LitPoint point = from.points[item];
        add_lit(job, point, point.faces_sun() && from.shadowed[item] == 0, hit.t);
        return {};
    }
};

}  // namespace voxstage
