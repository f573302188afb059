#pragma once

#include "svo/render/light/bsdf.hpp"
#include "svo/render/stages/path_state.hpp"

namespace voxstage {

/// The one lobe that reflects a path. Its density is also its value, since the throughput has the colour.
struct Reflector {
    Basis basis;
    glm::vec3 view;
    Microfacets facets;
    bool matte;

    SVO_HOST_DEVICE float pdf(glm::vec3 direction) const {
        const float cosine = glm::dot(direction, basis.z);
        if (cosine <= 0) return 0;
        return matte ? cosine / kPi : facets.pdf(view, basis.to_local(direction));
    }

    /// What an unshadowed sample adds, given that the bounce ray looks for the same light.
    SVO_HOST_DEVICE glm::vec3 reflected(const LightSample& light) const {
        if (!(light.pdf > 0)) return glm::vec3(0);
        const float own = pdf(light.direction);
        return light.radiance * (own / light.pdf * mis_weight(light.pdf, own));
    }
};

/// A vertex's random numbers and what follows from them alone, each found when it is asked for. The CPU has a
/// twin of this that it fills beforehand, on vectors.
struct Draws {
    Sampler sampler;

    SVO_HOST_DEVICE glm::vec2 bounce() const { return sampler.pair(Use::bounce); }
    SVO_HOST_DEVICE glm::vec2 light() const { return sampler.pair(Use::light); }
    SVO_HOST_DEVICE glm::vec2 lamp() const { return sampler.pair(Use::lamp); }
    SVO_HOST_DEVICE static glm::vec3 matte_direction(glm::vec2 bounce) { return cosine_direction(bounce); }
    SVO_HOST_DEVICE static glm::vec3 to_sun(const Sky& sky, glm::vec2 light) {
        return sky.sun_direction(light);
    }
    SVO_HOST_DEVICE static LampSampler::Descent choose(const LampSampler& lamps, float choice) {
        return lamps.choose(choice);
    }
};

/// The second half of a vertex: gives a path its next ray, and a shadow ray with its beam, which may be dark.
///
/// Two simplifications leave no caustics to become fireflies. After its first bounce a path goes straight
/// through glass, as shadow rays do, so both kinds of ray see the same lights. And once a path has met a
/// rough surface, later mirrors count as rough too.
template <class Random>
struct Scatter {
    const SampleJob& job;
    Path& path;
    const Random& draws;
    Ray& shadow_ray;  // Is left alone if the beam is dark.

    static constexpr int kMostRefractions = 6;  // Then the path goes straight, to be sure of getting out.
    static constexpr float kHazePerAlpha = 8;
    static constexpr float kMostHaze = 0.5F;

    /// Returns the next ray.
    SVO_HOST_DEVICE Ray operator()(const Ray& ray, Vertex vertex, std::uint32_t medium) const {
        if (path.is_camera_ray()) {
            const Veil veil = show_vertex(job, job.film_at(path.film_index), ray, vertex);
            path.light = path.light * veil.lets_through + veil.light;
            path.throughput *= veil.lets_through;
            path.is_caught = veil.is_caught;
        }

        const bool in_glass = medium != kNoVoxel;
        const bool spent = path.bounces >= job.bounces;
        const bool straight = path.bounces > 0 || spent || path.crossings >= kMostRefractions;
        float eta =
            vertex.material.ior / (in_glass ? job.palette.material(job.scene.attributes[medium]).ior : 1);
        if (straight) eta = straight_eta(eta);

        const Basis basis = Basis::around(vertex.normal);
        const glm::vec3 view(glm::vec2(basis.to_local(-ray.direction)), view_cosine(ray, vertex.normal));
        Lobes lobes = lobes_of(vertex.colour, vertex.material, view.z, eta);
        if (spent) lobes = {.transmitted = lobes.transmitted};
        const Way way = choose_way(lobes);
        const glm::vec2 random = draws.bounce();
        const Microfacets facets = Microfacets::of(vertex.material.roughness);

        Ray onward{.origin = vertex.point, .direction = ray.direction};
        path.beam = glm::vec3(0);
        if (way == Way::through) {
            onward.origin = spawn_point(job.scene.tree, ray, vertex.surface, Side::inside);
            if (!straight) onward.direction = basis.to_world(facets.refract(view, eta, random));
            path.travelled += vertex.surface.t;
            ++path.crossings;
        } else if (way == Way::glossy && in_glass && !straight &&
                   vertex.material.kind == MaterialKind::glass) {
            onward.direction = basis.to_world(facets.reflect(view, random));
            ++path.crossings;
        } else {
            const Microfacets hazed{glm::max(facets.alpha, static_cast<float>(path.haze) / 256)};
            const Reflector reflector{basis, view, hazed, way == Way::matte};
            onward.direction =
                basis.to_world(reflector.matte ? draws.matte_direction(random) : hazed.reflect(view, random));
            path.travelled = 0;
            path.set_normal(vertex.normal);
            ++path.bounces;
            if (job.light_sampling) {
                path.pdf = glm::max(reflector.pdf(onward.direction), 1e-9F);
                path.beam = aim_at_light(vertex.point, reflector);
            }
        }
        const float haze = glm::min(way == Way::matte ? 1 : kHazePerAlpha * facets.alpha, +kMostHaze);
        path.haze = glm::max(path.haze, static_cast<std::uint8_t>(haze * 256));
        return clip(job.cutaway, onward);
    }

    enum class Way : std::uint8_t { matte, glossy, through };

    /// Picks one lobe, and weights the path's throughput for it.
    SVO_HOST_DEVICE Way choose_way(const Lobes& lobes) const {
        const float matte = peak(lobes.diffuse);
        float glossy = peak(lobes.glossy);
        if (glossy + lobes.transmitted == 0) {
            path.throughput *= lobes.diffuse;
            return Way::matte;
        }
        // A faint reflection in glass that the eye looks right at deserves more than its share of samples.
        if (path.is_camera_ray() && glossy > 0) glossy = glm::max(glossy, lobes.transmitted / 4);
        const float total = matte + glossy + lobes.transmitted;
        const float choice = path.sampler().pair(Use::choices).x * total;
        if (choice < matte) {
            path.throughput *= lobes.diffuse * (total / matte);
            return Way::matte;
        }
        if (choice < matte + glossy || lobes.transmitted == 0) {
            path.throughput *= lobes.glossy * (total / glossy);
            return Way::glossy;
        }
        path.throughput *= total;
        return Way::through;
    }

    /// Aims the one shadow ray: samples the sky and a lamp, and picks at random, favouring the brighter.
    SVO_HOST_DEVICE glm::vec3 aim_at_light(glm::vec3 point, const Reflector& reflector) const {
        const glm::vec2 random = draws.light();
        LightSample chosen = job.sky.sample_source(random, draws.to_sun(job.sky, random));
        if (meets_ground(job, {point, 0, chosen.direction})) chosen.pdf = 0;
        glm::vec3 light = path.throughput * reflector.reflected(chosen);
        if (job.lamps != nullptr) {
            const glm::vec2 choices = draws.lamp();
            const LightSample lamp = sample_lamp(point, path.normal(), choices.x, random);
            const glm::vec3 lamplight = path.throughput * reflector.reflected(lamp);
            // Square roots hedge against the brighter one being in shadow, as the sun is indoors.
            const float sky_weight = sqrtf(peak(light));
            const float lamp_weight = sqrtf(peak(lamplight));
            const float total = sky_weight + lamp_weight;
            if (choices.y * total < lamp_weight) {
                chosen = lamp;
                light = lamplight * (total / lamp_weight);
            } else if (sky_weight > 0) {
                light *= total / sky_weight;
            }
        }
        if (peak(light) > 0) shadow_ray = clip(job.cutaway, {point, 0, chosen.direction, chosen.distance});
        return light;
    }

    SVO_HOST_DEVICE LightSample sample_lamp(glm::vec3 point, glm::vec3 normal, float choice,
                                            glm::vec2 random) const {
        const LampSampler lamps(job.lamps, point, normal);
        auto [light, cell] =
            lamps.sample(draws.choose(lamps, choice), choice, random, clearance(job.scene.tree));
        const bool cut_away =
            job.cutaway.enabled && height_above(job.cutaway, point + light.direction * light.distance) > 0;
        if (light.pdf == 0 || cut_away) return {};
        light.radiance = job.palette.emission(job.scene.attributes[find_voxel(job.scene.tree, cell)]) *
                         job.emission_strength;
        return light;
    }
};

}  // namespace voxstage
