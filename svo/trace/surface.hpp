#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "svo/trace/fixed_point.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// Where exactly a ray entered what it hit.
template <class Real>
struct Surface {
    Real t;
    glm::ivec3 cell;      // The lowest cell of the cube that was hit,
    int width;            // and that cube's side: 1, but for Query::coarse.
    glm::ivec3 normal;    // Of the face entered; 0 if the ray started inside.
    std::uint32_t voxel;  // As in WalkHit.
};

namespace detail {

/// Fills in `t` and `normal`. Returns how close the entry point is to another face that looks at the ray.
template <class Real, class Vector>
SVO_HOST_DEVICE Real enter_cube(Surface<Real>& surface, Vector origin, Vector direction, Real t_min) {
    constexpr Real kFar = std::numeric_limits<Real>::infinity();
    Vector t_face;
    bool starts_inside = true;
    int axis = 0;
    Real t = -kFar;
    for (int a = 0; a < 3; ++a) {
        const auto low = static_cast<Real>(surface.cell[a]);
        const Real high = low + static_cast<Real>(surface.width);
        const Real start = origin[a] + t_min * direction[a];
        starts_inside &= low <= start && start < high;
        t_face[a] = direction[a] == 0 ? -kFar : ((direction[a] < 0 ? high : low) - origin[a]) / direction[a];
        if (t_face[a] > t) axis = a;
        t = std::max(t, t_face[a]);
    }
    surface.t = t > t_min ? t : t_min;
    surface.normal = glm::ivec3(0);
    if (starts_inside) return kFar;

    Real to_edge = kFar;
    for (int a = 0; a < 3; ++a) {
        if (a == axis) {
            surface.normal[a] = direction[a] < 0 ? 1 : -1;
        } else if (direction[a] != 0) {
            const Real distance = (t - t_face[a]) * std::abs(direction[a]);
            if (distance < to_edge) to_edge = distance;
        }
    }
    return t > t_min ? to_edge : kFar;
}

/// Closer to an edge than this, the walk may have reported the cell after the one that the ray entered.
template <class Real>
SVO_HOST_DEVICE Real near_edge(const OctreeView& tree) {
    return static_cast<Real>(1 << tree.depth) * static_cast<Real>(0x1p-20);
}

}  // namespace detail

/// Finds the face and the exact t of `hit`, in float for shading or in double for the caller's own rays.
/// For Query::leave, `medium` is the material that the ray was in.
///
/// The walk steps a few quanta past each plane, so a ray that grazes a floor may be reported in the cell
/// after the one it entered, through a side face that is buried. So near an edge we look behind the face.
template <Query kQuery = Query::closest, class Real>
SVO_HOST_DEVICE Surface<Real> find_surface(const TraceScene& scene, glm::vec<3, Real> origin,
                                           glm::vec<3, Real> direction, Real t_min, const WalkHit& hit,
                                           std::uint8_t medium = 0) {
    const Real near_edge = detail::near_edge<Real>(scene.tree);
    const int width = 1 << hit.level();
    Surface<Real> surface{0, hit.cell() & -width, width, {}, hit.voxel};
    for (int back = 0;; ++back) {
        const Real to_edge = detail::enter_cube(surface, origin, direction, t_min);
        if (to_edge > near_edge || width > 1 || back == kMostCellsBack) return surface;
        const std::uint32_t behind = find_voxel(scene.tree, surface.cell + surface.normal);
        const bool stops_ray = kQuery == Query::leave
                                   ? behind == kNoVoxel || scene.attributes[behind].material != medium
                                   : behind != kNoVoxel;
        if (!stops_ray) return surface;
        surface.cell += surface.normal;
        surface.voxel = behind;
    }
}

template <Query kQuery = Query::closest>
SVO_HOST_DEVICE Surface<float> find_surface(const TraceScene& scene, const Ray& ray, const WalkHit& hit,
                                            std::uint8_t medium = 0) {
    return find_surface<kQuery>(scene, ray.origin, ray.direction, ray.t_min, hit, medium);
}

/// Whether the ray starts so far away that, seen from there, floats would blur a cell's faces.
SVO_HOST_DEVICE bool starts_far_away(const OctreeView& tree, const Ray& ray) {
    const float reach = fixed::max(fixed::max(fabsf(ray.origin.x), fabsf(ray.origin.y)), fabsf(ray.origin.z));
    return reach > static_cast<float>(2 << tree.depth);
}

/// The public form of a closest hit that was found.
SVO_HOST_DEVICE Hit find_hit(const TraceScene& scene, Ray ray, const WalkHit& hit) {
    const float t_min = ray.t_min;
    const float moved = starts_far_away(scene.tree, ray) ? hit.t : 0;
    for (int a = 0; a < 3; ++a) ray.origin[a] = fixed::fma(ray.direction[a], moved, ray.origin[a]);
    ray.t_min -= moved;
    const Surface<float> surface = find_surface(scene, ray, hit);
    // A ray that grazes its cell, within the walk's precision, may cross the face's plane only far beyond it.
    const float t = fixed::max(fixed::min(moved + surface.t, hit.t), t_min);
    return {surface.normal == glm::ivec3(0) ? t_min : t, surface.cell, surface.normal};
}

enum class Side : std::uint8_t { outside, inside };

/// The origin for a ray that goes on from `surface`: in the cell before the face, or in the one that was hit.
/// It is built from the cell and not from t, so that it cannot be on the wrong side at any resolution.
SVO_HOST_DEVICE glm::vec3 spawn_point(const OctreeView& tree, const Ray& ray, const Surface<float>& surface,
                                      Side side = Side::outside) {
    // Two quanta, which a float can add to any coordinate in the tree.
    const float gap = static_cast<float>(1 << tree.depth) * 0x1p-23F;
    const float lift = side == Side::outside ? gap : -gap;
    glm::vec3 point;
    for (int a = 0; a < 3; ++a) {
        const auto low = static_cast<float>(surface.cell[a]);
        const float high = low + static_cast<float>(surface.width);
        const float along = fixed::fma(ray.direction[a], surface.t, ray.origin[a]);
        point[a] = surface.normal[a] == 0  ? fixed::min(fixed::max(along, low + gap), high - gap)
                   : surface.normal[a] > 0 ? high + lift
                                           : low - lift;
    }
    return point;
}

/// A WalkHit's cube, as in Surface.
struct HitCube {
    glm::ivec3 cell;
    int width;

    SVO_HOST_DEVICE static HitCube of(const WalkHit& hit) {
        const int width = 1 << hit.level();
        return {hit.cell() & -width, width};
    }
};

/// A shortcut to find_surface() and spawn_point() that reads no memory, and so can run on vectors.
struct Entry {
    float t;
    glm::ivec3 normal;  // 0 if the shortcut fails: the ray started inside, or passed near an edge.
    glm::vec3 point;
};

SVO_HOST_DEVICE Entry find_entry(const OctreeView& tree, const Ray& ray, HitCube cube) {
    Surface<float> surface{0, cube.cell, cube.width, glm::ivec3(0), kNoVoxel};
    const float to_edge = detail::enter_cube(surface, ray.origin, ray.direction, ray.t_min);
    const int sure = to_edge > detail::near_edge<float>(tree) ? 1 : 0;
    return {surface.t, surface.normal * sure, spawn_point(tree, ray, surface)};
}

}  // namespace voxstage
