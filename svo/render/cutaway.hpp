#pragma once

#include <cmath>

#include <glm/geometric.hpp>

#include "svo/render/settings.hpp"

namespace voxstage {

/// Shortens `ray` to the part that the cutaway leaves.
SVO_HOST_DEVICE Ray clip(const Cutaway& cutaway, Ray ray) {
    if (!cutaway.enabled) return ray;
    const float height = glm::dot(cutaway.normal, ray.origin) - cutaway.offset;
    const float rise = glm::dot(cutaway.normal, ray.direction);
    if (rise < 0) {
        ray.t_min = fmaxf(ray.t_min, -height / rise);
    } else if (height >= 0) {
        ray.t_max = 0;
    } else if (rise > 0) {
        ray.t_max = fminf(ray.t_max, -height / rise);
    }
    return ray;
}

}  // namespace voxstage
