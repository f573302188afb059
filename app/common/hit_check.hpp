#pragma once

#include <cstdint>
#include <vector>

#include "api/internals.hpp"

namespace voxstage {

/// Checks that engines agree bit for bit. It records one view with the renderer's present engine: the light
/// of some samples, and the hits of the camera rays and of a shadow ray and a bounce from each. The hits come
/// straight from the backend, so that a ray which a kernel drops is noticed.
class HitCheck {
public:
    HitCheck(Renderer& renderer, const RenderSettings& view, std::uint32_t samples);

    std::uint64_t ray_count() const { return ray_count_; }
    std::uint64_t count_differing_hits() const;
    std::uint64_t count_differing_pixels() const;

private:
    struct RaySet {
        Query query;
        Memory rays;
        std::vector<WalkHit> hits;
    };

    void add_set(Query query, const std::vector<Ray>& rays);
    std::vector<WalkHit> trace(const RaySet& set) const;
    std::vector<glm::vec4> render() const;

    Renderer& renderer_;
    Backend& backend_;
    ResidentScene scene_;
    RenderSettings view_;
    std::uint32_t samples_;
    std::vector<RaySet> sets_;
    std::uint64_t ray_count_ = 0;
    std::vector<glm::vec4> light_;
};

}  // namespace voxstage
