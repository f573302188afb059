#pragma once

#include "svo/trace/walk.hpp"

// A kernel's way to the public Hit: the exact t and the face, from the walk's own registers and stack.
// It agrees with find_hit() within the precision, and costs far less.
namespace voxstage {
namespace detail {

/// One axis of the cell that a walk is in.
struct CellSide {
    /// When the ray crosses the near face, as a float's bits: the largest integer is the face crossed last.
    /// Faces behind the origin are negative. One through it is -0 if the origin is in the cell, else +0.
    std::int32_t crossed;
    bool just_crossed;     // The walk stands no deeper behind that face than a step can land.
    std::uint32_t before;  // A coordinate in the cell before.
    int normal;

    SVO_HOST_DEVICE CellSide(const WalkAxis& axis, std::uint32_t position, std::uint32_t cell_width) {
        constexpr std::uint32_t kDeepestLanding = 7;  // See kOvershootQuanta.
        const std::uint32_t face = (position & -cell_width) + (axis.backward & cell_width);
        crossed =
            static_cast<std::int32_t>(float_bits((axis.origin - fixed::to_float(face)) * -axis.inverse));
        just_crossed = ((position ^ axis.backward) & (cell_width - 1)) <= kDeepestLanding;
        before = face + ~axis.backward;
        normal = static_cast<int>(~axis.backward | 1);
    }
};

/// The Hit of a walk that has advanced. A step lands a few quanta past its plane, and may have cut through
/// the corner of another voxel on the way. So if it landed close behind two faces, this looks behind the one
/// crossed last.
template <class Walk>
SVO_HOST_DEVICE Hit hit_on_the_way(Walk& walk, const WalkSpace& space) {
    const WalkRay& ray = walk.ray();
    for (int back = 0;; ++back) {
        const glm::uvec3 position = walk.position();
        const std::uint32_t width = 1U << space.cell_shift;
        const detail::CellSide x(ray.x, position.x, width), y(ray.y, position.y, width),
            z(ray.z, position.z, width);
        const std::int32_t last = std::max(std::max(x.crossed, y.crossed), z.crossed);
        const bool by_x = x.crossed == last;
        const bool by_y = !by_x && y.crossed == last;
        const bool by_z = !by_x && !by_y;
        const bool may_have_cut =
            (x.just_crossed && !by_x) || (y.just_crossed && !by_y) || (z.just_crossed && !by_z);
        if (may_have_cut && back < kMostCellsBack &&
            walk.visit(
                {by_x ? x.before : position.x, by_y ? y.before : position.y, by_z ? z.before : position.z}))
            continue;
        // A ray that only grazes the cell may cross the plane of its face far beyond it.
        return {ray.caller_t(fixed::min(bits_float(last), walk.t())),
                space.cell_at(position),
                {by_x ? x.normal : 0, by_y ? y.normal : 0, by_z ? z.normal : 0}};
    }
}

/// The Hit of a walk that never advanced: `ray` starts in the voxel, or meets it on entering the scene's box.
template <class Walk>
SVO_HOST_DEVICE Hit hit_at_start(const Walk& walk, const WalkSpace& space, const Ray& ray) {
    const glm::vec3 inverse{walk.ray().x.inverse, walk.ray().y.inverse, walk.ray().z.inverse};
    Hit hit{ray.t_min, space.cell_at(walk.position()), glm::ivec3(0)};
    float last = -kInfinity;
    for (int a = 0; a < 3; ++a) {
        const bool backward = ray.direction[a] < 0;
        const float start = fixed::fma(ray.direction[a], ray.t_min, ray.origin[a]);
        const bool comes_in = backward ? start >= space.size[a] : start < 0;
        const float crossed =
            ((backward ? space.size[a] : 0) - ray.origin[a]) * (inverse[a] * fixed::kDirectionScale);
        if (!comes_in || crossed < last) continue;
        last = crossed;
        hit.t = fixed::max(walk.ray().caller_t(0), ray.t_min);
        hit.normal = glm::ivec3(a == 0, a == 1, a == 2) * (backward ? 1 : -1);
    }
    return hit;
}

}  // namespace detail

/// The Hit of a `walk` that has ended, which this may move. `fetch_ray()` gives its Ray; it is seldom called.
template <class Walk, class FetchRay>
SVO_HOST_DEVICE Hit public_hit(Walk& walk, const WalkSpace& space, FetchRay fetch_ray) {
    if (!walk.result().found()) return {};
    return walk.t() > 0 ? detail::hit_on_the_way(walk, space)
                        : detail::hit_at_start(walk, space, fetch_ray());
}

}  // namespace voxstage
