#pragma once

#include "svo/render/light/bsdf.hpp"
#include "svo/render/stages/camera.hpp"
#include "svo/render/stages/vertex.hpp"

// `lit`: a shadow ray and an occlusion ray for each hit. All shading is done before they are traced, and they
// only decide how much of it counts.
namespace voxstage {

/// Finishes the pixels that see the sky, and keeps the others.
struct ShadeSky {
    SampleJob job;
    CameraHits camera;

    SVO_HOST_DEVICE bool operator()(std::uint32_t i) const {
        if (camera.hits[i].found()) return true;
        const Ray ray = camera.rays[i];
        if (meets_ground(job, ray)) return true;
        const FilmPixel pixel = job.film_at(job.pixel(camera.pixels.first + i));
        pixel.add_light({see_background(job, pixel, ray), 0});
        return false;
    }
};

struct alignas(16) LitPoint {
    glm::vec3 certain;  // Whatever the two rays meet.
    std::uint32_t film_index;
    alignas(16) glm::vec3 sunlight;
    alignas(16) glm::vec3 skylight;
};

struct LitQueues {
    LitPoint* points;
    Ray* shadow_rays;
    WalkHit* shadow_hits;
    Ray* occlusion_rays;
    WalkHit* occlusion_hits;
};

SVO_HOST_DEVICE float occlusion_reach(const OctreeView& tree) {
    return peak(tree.size) / 16;
}

struct GenerateLightRays {
    SampleJob job;
    CameraHits camera;
    const std::uint32_t* kept;
    LitQueues queues;

    struct Fetched {
        Sighting seen;
        glm::ivec2 pixel;
    };

    struct Drawn {
        Entry entry;
        glm::ivec2 pixel;
        glm::vec2 light;   // Random numbers,
        glm::vec3 to_sun;  // and where they aim if there is no environment.
        glm::vec3 local;   // The occlusion ray's direction, about the normal.
    };

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const { finish(slot, compute(fetch(slot))); }

    SVO_HOST_DEVICE Fetched fetch(std::uint32_t slot) const {
        return {camera.sighting(kept[slot]), job.pixel(camera.pixels.first + kept[slot])};
    }

    SVO_HOST_DEVICE Drawn compute(const Fetched& in) const {
        const Sampler sampler = job.sampler_at(in.pixel);
        const glm::vec2 light = sampler.pair(Use::light);
        return {find_entry(job.scene.tree, in.seen.ray, in.seen.cube), in.pixel, light,
                job.sky.sun_direction(light), cosine_direction(sampler.pair(Use::bounce))};
    }

    SVO_HOST_DEVICE void finish(std::uint32_t slot, const Drawn& drawn) const {
        const std::uint32_t i = kept[slot];
        const Ray ray = camera.rays[i];
        const Vertex vertex = seen_vertex(job, ray, camera.hits[i], drawn.entry);
        add_guides(job, job.film_at(drawn.pixel), vertex);

        const Basis basis = Basis::around(vertex.normal);
        const LightSample sun = job.sky.sample_source(drawn.light, drawn.to_sun);
        const glm::vec3 bounce = basis.to_world(drawn.local);
        queues.shadow_rays[slot] = clip(job.cutaway, {.origin = vertex.point, .direction = sun.direction});
        queues.occlusion_rays[slot] =
            clip(job.cutaway, {vertex.point, 0, bounce, occlusion_reach(job.scene.tree)});

        const float sun_pdf = glm::dot(vertex.normal, sun.direction) * (1 / kPi);
        const bool sunny = sun_pdf > 0 && sun.pdf > 0 && !meets_ground(job, {vertex.point, 0, sun.direction});
        const glm::vec3 sunlight = sunny ? sun.radiance * (1 / sun.pdf) : glm::vec3(0);
        const Lobes lobes =
            lobes_of(vertex.colour, vertex.material, view_cosine(ray, vertex.normal), vertex.material.ior);
        // No ray goes into glass, so it shows its own colour, darkened as if by depth.
        const glm::vec3 matte = lobes.diffuse + vertex.colour * (0.6F * lobes.transmitted);
        LitPoint point{vertex.colour * (vertex.material.emission * job.emission_strength),
                       job.film.index(drawn.pixel),
                       sunny ? matte * sunlight * (sun_pdf * mis_weight(sun.pdf, sun_pdf)) : glm::vec3(0),
                       matte * job.sky.beside_sample(bounce, drawn.local.z * (1 / kPi))};
        if (vertex.material.kind != MaterialKind::diffuse) {
            constexpr float kLeastRoughness = 0.3F;  // The highlight has only the sun's samples to go by.
            const Microfacets facets = Microfacets::of(glm::max(vertex.material.roughness, +kLeastRoughness));
            if (sunny)
                point.sunlight += lobes.glossy * sunlight *
                                  facets.pdf(basis.to_local(-ray.direction), basis.to_local(sun.direction));
            point.skylight += lobes.glossy * mirrored_sky(glm::reflect(ray.direction, vertex.normal));
        }
        queues.points[slot] = point;
    }

    /// The sky that a surface mirrors. The sun is left out, since the highlight already counts it.
    SVO_HOST_DEVICE glm::vec3 mirrored_sky(glm::vec3 direction) const {
        if (job.sky.environment.radiance == nullptr) return job.sky.dome(direction);
        return glm::min(job.sky.environment.smooth(direction), 2 * job.sky.environment.strength);
    }
};

/// The quick draft that `lit` gives with no bounces: a hard shadow, an open sky and no random numbers.
struct GenerateDraftRays {
    SampleJob job;
    CameraHits camera;
    const std::uint32_t* kept;
    LitQueues queues;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const { finish(slot, compute(fetch(slot))); }

    SVO_HOST_DEVICE Sighting fetch(std::uint32_t slot) const { return camera.sighting(kept[slot]); }

    SVO_HOST_DEVICE Entry compute(const Sighting& seen) const {
        return find_entry(job.scene.tree, seen.ray, seen.cube);
    }

    SVO_HOST_DEVICE void finish(std::uint32_t slot, const Entry& entry) const {
        const std::uint32_t i = kept[slot];
        const Vertex vertex = seen_vertex(job, camera.rays[i], camera.hits[i], entry);
        const glm::ivec2 pixel = job.pixel(camera.pixels.first + i);
        add_guides(job, job.film_at(pixel), vertex);

        const Sky& sky = job.sky;
        queues.shadow_rays[slot] = clip(job.cutaway, {.origin = vertex.point, .direction = sky.sun.z});
        queues.occlusion_hits[slot] = WalkHit{};
        const float sunlit = 2 * sky.sun_height * glm::max(glm::dot(vertex.normal, sky.sun.z), 0.0F);
        const glm::vec3 above = glm::mix(sky.nadir, sky.zenith, 0.5F + 0.5F * vertex.normal.z);
        const float usually_open = 0.8F;
        queues.points[slot] = {vertex.colour * (vertex.material.emission * job.emission_strength),
                               job.film.index(pixel), vertex.colour * sky.sun_radiance * sunlit,
                               vertex.colour * glm::mix(above, sky.horizon, 0.25F) * usually_open};
    }
};

struct ShadeLit {
    SampleJob job;
    LitQueues queues;

    SVO_HOST_DEVICE void operator()(std::uint32_t slot) const {
        // What hides the sky reflects some light itself, and more of it the farther away it is.
        constexpr float kInCorners = 0.2F;
        const float open = glm::min(queues.occlusion_hits[slot].t / occlusion_reach(job.scene.tree), 1.0F);
        const LitPoint point = queues.points[slot];
        glm::vec3 light = point.certain + point.skylight * (kInCorners + (1 - kInCorners) * open * open);
        if (!queues.shadow_hits[slot].found()) light += point.sunlight;
        FilmPixel(job.film, point.film_index, job.sample == 0).add_light({light, 1});
    }
};

}  // namespace voxstage
