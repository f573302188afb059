#pragma once

#include "svo/render/stages/lit.hpp"

// The quick draft that `lit` gives with no bounces: a hard shadow, an open sky and no random numbers.
namespace voxstage {

inline bool is_draft(const SampleJob& job) {
    return job.bounces == 0 && job.sky.environment.radiance == nullptr && job.caught_scale == 0;
}

struct ShadeDraft : CameraSource {
    LitArrays to;

    SVO_HOST_DEVICE bool arrive(std::uint32_t item, const Ray& ray, const WalkHit& hit) const {
        return sees_surface(job, item, ray, hit);
    }

    SVO_HOST_DEVICE static Sighting fetch(std::uint32_t /*item*/, const Ray& ray, const WalkHit& hit) {
        return Sighting::of(ray, hit);
    }

    SVO_HOST_DEVICE Entry compute(const Sighting& seen) const { return seen.entry(job.scene.tree); }

    SVO_HOST_DEVICE Fate finish(std::uint32_t item, const Ray& ray, const WalkHit& hit,
                                const Entry& entry) const {
        const LitRays lit = light(item, ray, hit, entry);
        if (!lit.point.faces_sun()) {
            add_lit(job, lit.point, false, kInfinity);
            return {};
        }
        to.points[item] = lit.point;
        to.shadow_rays[item] = lit.shadow;
        return {.goes_on = true};
    }

    SVO_HOST_DEVICE LitRays light(std::uint32_t item, const Ray& ray, const WalkHit& hit,
                                  const Entry& entry) const {
        Vertex vertex = seen_vertex(job, ray, hit, entry);
        const std::uint32_t film_index = job.film_index(item);
        const Veil veil = show_vertex(job, job.film_at(film_index), ray, vertex);

        const Sky& sky = job.sky;
        const float sunlit = 2 * sky.sun_height * glm::max(glm::dot(vertex.normal, sky.sun.z), 0.0F);
        const glm::vec3 above = glm::mix(sky.nadir, sky.zenith, 0.5F + 0.5F * vertex.normal.z);
        const float usually_open = 0.8F;
        LitPoint point{vertex.colour * (vertex.material.emission * job.emission_strength), film_index,
                       vertex.colour * sky.sun_radiance * sunlit, false,
                       vertex.colour * glm::mix(above, sky.horizon, 0.25F) * usually_open};
        point.put_behind(veil);
        return {point, clip(job.cutaway, {.origin = vertex.point, .direction = sky.sun.z}), {}};
    }
};

/// On the shadow rays.
struct FinishDraft : StoredRays {
    static constexpr std::array kQueries{Query::any};

    SampleJob job;
    const LitPoint* points;

    SVO_HOST_DEVICE Fate operator()(std::uint32_t item, const Ray& /*ray*/, const WalkHit& hit) const {
        add_lit(job, points[item], !hit.found(), kInfinity);
        return {};
    }
};

}  // namespace voxstage
