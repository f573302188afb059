#pragma once

#include <algorithm>

#include "svo/trace/fixed_point.hpp"
#include "svo/trace/phase.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

namespace detail {

SVO_HOST_DEVICE float power_of_two(int exponent) {
    return bits_float(static_cast<std::uint32_t>(127 + exponent) << 23);
}

}  // namespace detail

/// A tree's dimensions in the walk's terms (see fixed_point.hpp), worked out once for all rays.
struct WalkSpace {
    std::uint32_t cell_shift;  // A cell is 2^cell_shift quanta wide,
    std::uint32_t root_shift;  // and a child of the root 2^root_shift.
    float cells_per_quantum;
    float quanta_per_cell;
    glm::vec3 size;
    glm::vec3 last_origin;  // In cells: two quanta short of `size`, so that every ray has some way to go.
    glm::ivec3 origin;      // See OctreeView.
    glm::uvec3 first_quantum;
    glm::uvec3 last_quantum;

    SVO_HOST_DEVICE explicit WalkSpace(const OctreeView& tree)
        : cell_shift(fixed::kBits - tree.depth),
          root_shift(cell_shift + 2 * (tree.tiers - 1)),
          cells_per_quantum(detail::power_of_two(tree.depth - fixed::kBits)),
          quanta_per_cell(detail::power_of_two(fixed::kBits - tree.depth)),
          size(glm::vec3(std::max(tree.size.x, 1), std::max(tree.size.y, 1), std::max(tree.size.z, 1))),
          last_origin(size - 2 * cells_per_quantum),
          origin(tree.origin),
          first_quantum(glm::uvec3(origin) << cell_shift),
          last_quantum(first_quantum + (glm::uvec3(size) << cell_shift) - 1U) {}

    /// The lowest cell of the node that is 2^level cells wide and holds `position`.
    SVO_HOST_DEVICE glm::ivec3 cell_at(glm::uvec3 position, std::uint32_t level = 0) const {
        return (glm::ivec3(position) >> static_cast<int>(cell_shift + level) << static_cast<int>(level)) -
               origin;
    }
};

/// One axis of a ray in the walk's space.
struct WalkAxis {
    float origin;
    float direction;
    float inverse;
    float bias;
    std::uint32_t backward;  // All ones if the ray moves down this axis.

    /// The last coordinate that the ray meets in the aligned span that shares `outer_bits` with `position`.
    SVO_HOST_DEVICE std::uint32_t far_side(std::uint32_t position, std::uint32_t outer_bits) const {
        return (position & outer_bits) | (~backward & ~outer_bits);
    }

    /// A t at which the ray is surely past `coordinate`.
    SVO_HOST_DEVICE float t_past(std::uint32_t coordinate) const {
        return fixed::fma(fixed::to_float(coordinate), inverse, bias);
    }

    /// The earliest that rounding may put the ray in the aligned span that shares `outer_bits` with
    /// `position`.
    SVO_HOST_DEVICE float t_into(std::uint32_t position, std::uint32_t outer_bits) const {
        return fixed::fma(fabsf(inverse), -2 * fixed::kQuantum,
                          t_at((position & outer_bits) | (backward & ~outer_bits)));
    }

    /// When the ray comes to `coordinate`, without the overshoot.
    SVO_HOST_DEVICE float t_at(std::uint32_t coordinate) const {
        return (fixed::to_float(coordinate) - origin) * inverse;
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

    /// Takes `from` across the plane that the ray crosses first on its way to `to`. On each axis, `from`
    /// either equals `to` or is the last coordinate before a plane.
    SVO_HOST_DEVICE glm::uvec3 cross_first_plane(glm::uvec3 from, glm::uvec3 to) const {
        const float t_x = from.x == to.x ? kInfinity : x.t_at(from.x);
        const float t_y = from.y == to.y ? kInfinity : y.t_at(from.y);
        const float t_z = from.z == to.z ? kInfinity : z.t_at(from.z);
        const bool by_x = t_x <= fixed::min(t_y, t_z);
        const bool by_y = !by_x && t_y <= t_z;
        return {by_x ? to.x : from.x, by_y ? to.y : from.y, by_x || by_y ? from.z : to.z};
    }
};

namespace detail {

/// Each step aims this far past its plane. The roundings of `inverse`, `bias` and t move the landing point by
/// at most a quantum each, so it always lands in the next cell and the walk needs no clamp and cannot stall.
/// It lands at most 7 quanta deep, within the 8 that we promise.
inline constexpr float kOvershootQuanta = 4;

/// Replaces smaller components of a direction, so that none is zero. It never moves a ray by a quantum, and
/// with the overshoot its next plane lies beyond any ray's end: a ray in the plane x = i stays in cells i.
inline constexpr float kNegligible = 0x1p-50F;

/// A line in cells, on its way to becoming a WalkRay.
struct Line {
    glm::vec3 origin;
    glm::vec3 direction;
    glm::vec3 inverse;

    /// Moves the origin to where the line enters the box [0, size), or by `t` if more. Returns how far.
    SVO_HOST_DEVICE float move_into(glm::vec3 size, float t) {
        for (int a = 0; a < 3; ++a)
            t = fixed::max(t, ((inverse[a] < 0 ? size[a] : 0) - origin[a]) * inverse[a]);
        for (int a = 0; a < 3; ++a) origin[a] = fixed::fma(direction[a], t, origin[a]);
        return t;
    }

    SVO_HOST_DEVICE bool has_left(glm::vec3 size) const {
        float t = kInfinity;
        for (int a = 0; a < 3; ++a)
            t = fixed::min(t, ((inverse[a] < 0 ? 0 : size[a]) - origin[a]) * inverse[a]);
        return !(t > 0 && fabsf(origin.x + origin.y + origin.z) < kInfinity);
    }

    /// As integers, negative floats and NaNs are larger than any size.
    SVO_HOST_DEVICE bool starts_within(glm::vec3 size) const {
        const auto within = [&](int a) { return float_bits(origin[a]) < float_bits(size[a]); };
        return within(0) && within(1) && within(2);
    }
};

SVO_HOST_DEVICE WalkAxis walk_axis(const WalkSpace& space, const Line& line, int a) {
    const float in_box = fixed::scale(fixed::min(line.origin[a], space.last_origin[a]),
                                      fixed::to_float(1U << space.cell_shift));
    const float origin = fixed::add_whole(in_box, space.first_quantum[a]);
    const float inverse = line.inverse[a] * (1 / fixed::kDirectionScale);
    return {.origin = origin,
            .direction = line.direction[a] * fixed::kDirectionScale,
            .inverse = inverse,
            .bias = fixed::fma(-origin, inverse, fabsf(inverse) * (kOvershootQuanta * fixed::kQuantum)),
            .backward = sign_mask(inverse)};
}

SVO_HOST_DEVICE float t_exit(const WalkSpace& space, const WalkAxis& axis, int a) {
    return axis.t_at((space.first_quantum[a] & axis.backward) | (space.last_quantum[a] & ~axis.backward));
}

}  // namespace detail

/// False if the ray cannot meet the scene's box, or is not a ray (NaN, infinite, or without direction).
/// Without `kEndAtBox`, `t_end` is the ray's own end and the walk must notice by itself when it is outside.
template <bool kEndAtBox = true, class Probe = NoProbe>
SVO_HOST_DEVICE bool prepare_ray(const WalkSpace& space, const Ray& ray, WalkRay& walk, Probe&& probe = {}) {
    using namespace detail;
    constexpr std::uint32_t kExponent = 0x7F80'0000;
    constexpr std::uint32_t kSmallestNormal = 0x0080'0000;

    // Scaling by a power of two brings the largest component into [2, 4) without changing the line.
    const auto magnitude = [&](int a) { return float_bits(ray.direction[a]) & 0x7FFF'FFFF; };
    const std::uint32_t largest = std::max(std::max(magnitude(0), magnitude(1)), magnitude(2));
    if (largest == 0 || largest >= kExponent || !(ray.t_min < ray.t_max)) return false;
    const std::uint32_t exponent = std::max(largest, +kSmallestNormal) & kExponent;
    const float scale = bits_float(kExponent - exponent);
    const float unscale = bits_float(exponent) * 0.5F;

    Line line{ray.origin, {}, {}};
    for (int a = 0; a < 3; ++a) {
        const float component = fixed::fma(ray.direction[a], scale, 0);  // Adding 0 turns -0 into +0.
        line.direction[a] = copysignf(fixed::max(fabsf(component), kNegligible), component);
        line.inverse[a] = fixed::reciprocal(line.direction[a]);
    }

    float moved = 0;
    if (ray.t_min != 0 || !line.starts_within(space.size)) {
        probe(Phase::enter);
        // From far away, the first move stays on the line, thanks to its fma, but its length is inexact.
        // A second, short move makes up for that.
        moved = line.move_into(space.size, ray.t_min * unscale);
        moved += line.move_into(space.size, ray.t_min * unscale - moved);
        if (line.has_left(space.size) || !(moved < ray.t_max * unscale)) return false;
        for (int a = 0; a < 3; ++a) line.origin[a] = fixed::max(line.origin[a], 0);
    }

    walk.x = walk_axis(space, line, 0);
    walk.y = walk_axis(space, line, 1);
    walk.z = walk_axis(space, line, 2);
    walk.t_scale = scale * space.cells_per_quantum;
    walk.t_offset = moved * scale;
    walk.t_end = (ray.t_max * unscale - moved) * space.quanta_per_cell * fixed::kTimeUnit;
    if constexpr (kEndAtBox) {
        constexpr float kBeforeRounding = 1 - 0x1p-22F;
        const float t_box = fixed::min_of_positive(t_exit(space, walk.x, 0), t_exit(space, walk.y, 1),
                                                   t_exit(space, walk.z, 2));
        walk.t_end = fixed::min(walk.t_end, t_box * kBeforeRounding);
    }
    return true;
}

}  // namespace voxstage
