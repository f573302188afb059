#pragma once

#include <algorithm>

#include "svo/trace/fixed_point.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// One axis of a ray in the walk's space (see fixed_point.hpp).
struct WalkAxis {
    float origin;
    float direction;
    float inverse;        // 0 if the ray does not move along this axis,
    float bias;           // and then this is infinite.
    std::uint32_t ahead;  // All ones if the ray moves up this axis.

    /// The last coordinate that the ray meets in the aligned span that `inner_bits` cover around `position`.
    SVO_HOST_DEVICE std::uint32_t far_side(std::uint32_t position, std::uint32_t inner_bits) const {
        return (position & ~inner_bits) | (ahead & inner_bits);
    }

    /// A t at which the ray is surely past `coordinate`.
    SVO_HOST_DEVICE float t_past(std::uint32_t coordinate) const {
        return fixed::fma(fixed::to_float(coordinate), inverse, bias);
    }

    SVO_HOST_DEVICE float at(float t) const { return fixed::fma(direction, t, origin); }
};

/// A ray made ready for the walk: it starts inside the scene's box at t = 0, and is inside until `t_end`.
struct WalkRay {
    WalkAxis x, y, z;
    float t_end;
    float t_scale;
    float t_offset;

    SVO_HOST_DEVICE float caller_t(float t) const {
        return fixed::fma(t * (1 / fixed::kTimeUnit), t_scale, t_offset);
    }
};

namespace detail {

/// Each step aims this far past its plane. The roundings of `inverse`, `bias` and t move the landing point by
/// at most a quantum each, so it always lands in the next cell and the walk needs no clamp and cannot stall.
/// It lands at most 7 quanta deep, within the 8 that we promise.
inline constexpr float kOvershootQuanta = 4;

/// Below this share of the largest, a component would not move the ray by a quantum in the whole tree.
inline constexpr float kNegligible = 0x1p-50F;

SVO_HOST_DEVICE float power_of_two(int exponent) {
    return bits_float(static_cast<std::uint32_t>(127 + exponent) << 23);
}

SVO_HOST_DEVICE bool within(float coordinate, int size) {
    return coordinate >= 0 && coordinate < static_cast<float>(size);
}

/// A line in cells, on its way to becoming a WalkRay.
struct Line {
    glm::vec3 origin;
    glm::vec3 direction;
    glm::vec3 inverse;  // 0 where the direction is.

    SVO_HOST_DEVICE void move(float t) {
        for (int a = 0; a < 3; ++a) origin[a] = fixed::fma(direction[a], t, origin[a]);
    }

    SVO_HOST_DEVICE float t_enter(glm::vec3 size, float t) const {
        for (int a = 0; a < 3; ++a) {
            if (inverse[a] != 0) t = fixed::max(t, ((inverse[a] < 0 ? size[a] : 0) - origin[a]) * inverse[a]);
        }
        return t;
    }

    SVO_HOST_DEVICE bool has_passed(glm::vec3 size) const {
        bool passed = false;
        for (int a = 0; a < 3; ++a) {
            const bool reaches_low = inverse[a] > 0 || origin[a] >= 0;
            const bool reaches_high = inverse[a] < 0 || origin[a] < size[a];
            passed |= !(reaches_low && reaches_high && fabsf(origin[a]) < kInfinity);
        }
        return passed;
    }
};

/// Moves the line's origin to its first point in the box from `t_min` on. Returns the t moved, or infinity.
/// An fma keeps the origin on the line however far it came; only the distance is inexact, and a second, short
/// move makes up for that.
SVO_HOST_DEVICE float enter_box(Line& line, glm::vec3 size, float t_min, float quantum) {
    const float far_move = line.t_enter(size, t_min);
    line.move(far_move);
    const float near_move = line.t_enter(size, t_min - far_move);
    line.move(near_move);
    if (line.has_passed(size)) return kInfinity;
    for (int a = 0; a < 3; ++a) line.origin[a] = fixed::min(fixed::max(line.origin[a], 0), size[a] - quantum);
    return far_move + near_move;
}

SVO_HOST_DEVICE WalkAxis walk_axis(const Line& line, int a, float quanta_per_cell) {
    const float origin = fixed::scale(line.origin[a], quanta_per_cell);
    const float inverse = line.inverse[a] * (1 / fixed::kDirectionScale);
    const float overshoot = inverse == 0 ? kInfinity : fabsf(inverse) * (kOvershootQuanta * fixed::kQuantum);
    return {.origin = origin,
            .direction = line.direction[a] * fixed::kDirectionScale,
            .inverse = inverse,
            .bias = fixed::fma(-origin, inverse, overshoot),
            .ahead = inverse > 0 ? ~0U : 0U};
}

SVO_HOST_DEVICE float t_exit(const WalkAxis& axis, std::uint32_t size_quanta) {
    const float to_wall = fixed::to_float(axis.ahead & (size_quanta - 1)) - axis.origin;
    return axis.inverse == 0 ? kInfinity : to_wall * axis.inverse;
}

}  // namespace detail

/// False if the ray cannot meet the scene's box, or is not a ray (NaN, infinite, or without direction).
/// Without `kEndAtBox`, `t_end` is the ray's own end and the walk must notice by itself when it is outside.
template <bool kEndAtBox = true>
SVO_HOST_DEVICE bool prepare_ray(const OctreeView& tree, const Ray& ray, WalkRay& walk) {
    using namespace detail;
    constexpr std::uint32_t kExponent = 0x7F80'0000;
    constexpr std::uint32_t kSmallestNormal = 0x0080'0000;

    // Scaling by a power of two brings the largest component into [2, 4) without changing the line.
    const auto magnitude = [&](int a) { return float_bits(ray.direction[a]) & 0x7FFF'FFFF; };
    const std::uint32_t largest = std::max(std::max(magnitude(0), magnitude(1)), magnitude(2));
    if (largest == 0 || largest >= kExponent || !(ray.t_min < ray.t_max)) return false;
    const std::uint32_t exponent = std::max(largest & kExponent, +kSmallestNormal);
    const float scale = bits_float(kExponent - exponent);
    const float unscale = bits_float(exponent) * 0.5F;

    Line line{ray.origin, ray.direction * scale, {}};
    for (int a = 0; a < 3; ++a) {
        if (fabsf(line.direction[a]) < kNegligible) line.direction[a] = 0;
        line.inverse[a] = line.direction[a] == 0 ? 0 : fixed::reciprocal(line.direction[a]);
    }

    const int cell_shift = fixed::kBits - tree.depth;
    const float cells_per_quantum = power_of_two(-cell_shift);
    float moved = 0;
    if (!(ray.t_min == 0 && within(ray.origin.x, tree.size.x) && within(ray.origin.y, tree.size.y) &&
          within(ray.origin.z, tree.size.z))) {
        moved = enter_box(line, glm::vec3(tree.size), ray.t_min * unscale, cells_per_quantum);
        if (!(moved < ray.t_max * unscale) || tree.size.x == 0) return false;
    }

    const float quanta_per_cell = fixed::to_float(1U << cell_shift);
    walk.x = walk_axis(line, 0, quanta_per_cell);
    walk.y = walk_axis(line, 1, quanta_per_cell);
    walk.z = walk_axis(line, 2, quanta_per_cell);

    walk.t_scale = scale * cells_per_quantum;
    walk.t_offset = moved * scale;
    walk.t_end = (ray.t_max * unscale - moved) * (power_of_two(cell_shift) * fixed::kTimeUnit);
    if constexpr (kEndAtBox) {
        constexpr float kBeforeRounding = 1 - 0x1p-22F;
        const float t_box = fixed::min(
            fixed::min(t_exit(walk.x, tree.size.x << cell_shift), t_exit(walk.y, tree.size.y << cell_shift)),
            t_exit(walk.z, tree.size.z << cell_shift));
        walk.t_end = fixed::min(walk.t_end, t_box * kBeforeRounding);
    }
    return true;
}

}  // namespace voxstage
