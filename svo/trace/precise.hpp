#pragma once

#include "svo/trace/ray.hpp"
#include "svo/trace/user_space.hpp"

namespace voxstage {

/// The nearest float in the same cell, but at most 10^9 from 0.
float narrow_within_cell(double coordinate);

/// Lets the walk, which works in floats, serve rays of doubles from any distance and of any length.
class PreciseRays {
public:
    /// It refers to `scene`.
    PreciseRays(const SceneData& scene, Space space);

    /// The ray to walk in place of `ray`.
    Ray narrow(const PreciseRay& ray) const;

    /// What `ray` hit, given the closest hit of its narrow().
    PreciseHit refine(const PreciseRay& ray, const WalkHit& hit) const;

private:
    TraceScene scene_;
    UserSpace space_;
};

}  // namespace voxstage
