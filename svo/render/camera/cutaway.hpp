#pragma once

#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "svo/render/settings.hpp"

namespace voxstage {

/// Gives the plane a unit normal, and sinks it a little: one that lay exactly between two layers of cells
/// would show specks of both.
inline Cutaway prepared(const Cutaway& cutaway) {
    const float length = glm::length(cutaway.normal);
    const float offset = cutaway.offset / length;
    return {cutaway.enabled, cutaway.normal / length, offset - 0x1p-9F - fabsf(offset) * 0x1p-19F};
}

/// Above 0, the point is cut away.
SVO_HOST_DEVICE float height_above(const Cutaway& cutaway, glm::vec3 point) {
    return glm::dot(cutaway.normal, point) - cutaway.offset;
}

/// Shortens `ray` to the part that the cutaway leaves.
SVO_HOST_DEVICE Ray clip(const Cutaway& cutaway, Ray ray) {
    if (!cutaway.enabled) return ray;
    const float height = height_above(cutaway, ray.origin);
    const float rise = glm::dot(cutaway.normal, ray.direction);
    if (rise < 0) {
        ray.t_min = glm::max(ray.t_min, -height / rise);
    } else if (height >= 0) {
        ray.t_max = 0;
    } else if (rise > 0) {
        ray.t_max = glm::min(ray.t_max, -height / rise);
    }
    return ray;
}

}  // namespace voxstage
