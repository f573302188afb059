#pragma once

#include <cstdint>
#include <vector>

#include "svo/render/film/accumulator.hpp"

namespace voxstage {

/// Holds what one view gives with the backend's present engine, to compare other engines with, bit for bit:
/// the hits of its camera rays and of a shadow ray and a bounce from each, and the light of one whole sample.
class HitCheck {
public:
    HitCheck(Backend& backend, Accumulator& accumulator, const RenderSettings& view);

    std::uint64_t ray_count() const;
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

    Backend& backend_;
    Accumulator& accumulator_;
    RenderSettings view_;
    std::vector<RaySet> sets_;
    std::vector<glm::vec4> light_;
};

}  // namespace voxstage
