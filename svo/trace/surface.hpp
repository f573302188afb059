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

/// Closer to an edge than this, in cells, a walk may have passed it on the other side than the exact ray.
template <class Real>
SVO_HOST_DEVICE Real near_edge(const OctreeView& tree) {
    return static_cast<Real>(1 << tree.depth) * static_cast<Real>(0x1p-20);
}

/// Fills in `t` and `normal`. Returns how many of the cells that the exact ray passes just before may be
/// others than the walk's: none in the middle of a face, one near an edge, two near a corner, and one more
/// for a ray that grazes the face.
template <class Real, class Vector>
SVO_HOST_DEVICE int enter_cube(Surface<Real>& surface, Vector origin, Vector direction, Real t_min,
                               Real near_edge) {
    constexpr Real kFar = std::numeric_limits<Real>::infinity();
    Vector t_face;
    int axes_inside = 0;
    int axis = 0;
    Real t = -kFar;
    Real speed = 0;
    for (int a = 0; a < 3; ++a) {
        const auto low = static_cast<Real>(surface.cell[a]);
        const Real high = low + static_cast<Real>(surface.width);
        const Real start = origin[a] + t_min * direction[a];
        const bool between_faces = (low <= start) & (start < high);
        axes_inside += between_faces ? 1 : 0;
        const Real t_plane = ((direction[a] < 0 ? high : low) - origin[a]) / direction[a];
        t_face[a] = (between_faces | (direction[a] == 0)) ? -kFar : t_plane;
        const bool is_later = t_face[a] > t;
        axis = is_later ? a : axis;
        speed = is_later ? std::abs(direction[a]) : speed;
        t = is_later ? t_face[a] : t;
    }
    surface.t = t > t_min ? t : t_min;

    // From far away, the rounding of t blurs more than the walk does.
    const Real earliest = t * (1 - 2 * std::numeric_limits<Real>::epsilon());
    // Conditions are 0 or 1 here, and are multiplied: GCC does not vectorise choices between bools.
    const int comes_in = 1 - axes_inside / 3;
    int near_faces = 0;
    int grazes = 0;
    for (int a = 0; a < 3; ++a) {
        const int is_entered = (1 << axis) >> a & 1;
        surface.normal[a] = comes_in * is_entered * (direction[a] < 0 ? 1 : -1);
        // A walk steps up to 8 quanta past this face's plane, or is rounded across that of `axis` by fewer.
        const Real across = std::abs(direction[a]);
        const Real slower = across < 2 * speed ? across : 2 * speed;
        near_faces += (earliest - t_face[a]) * slower < near_edge ? 1 - is_entered : 0;
        grazes |= 2 * speed < near_edge * across ? 1 : 0;
    }
    return (t >= t_min ? 1 : 0) * (near_faces + grazes);
}

/// Whether `point` is that close to a corner of any cell.
template <class Real>
SVO_HOST_DEVICE bool is_near_corner(glm::vec<3, Real> point, Real near_edge) {
    constexpr Real kRounder = Real{1.5} / std::numeric_limits<Real>::epsilon();  // Unlike rint(), vectorises.
    const auto off = [&](int a) { return std::abs(point[a] + kRounder - kRounder - point[a]); };
    return std::max(std::max(off(0), off(1)), off(2)) < near_edge;
}

/// The cell of a cube by which the ray enters it, rounded as spawn_point() will.
template <class Real, class Vector>
SVO_HOST_DEVICE glm::ivec3 entry_cell(const Surface<Real>& cube, Vector origin, Vector direction) {
    glm::ivec3 cell = cube.cell;
    for (int a = 0; a < 3 && cube.width > 1; ++a) {
        const auto along = static_cast<int>(std::fma(direction[a], cube.t, origin[a]));
        cell[a] = std::min(std::max(along, cell[a]), cell[a] + cube.width - 1);
    }
    return cell;
}

}  // namespace detail

/// Finds the face and the exact t of `hit`, in float for shading or in double for the caller's own rays.
/// For Query::leave, `medium` is the material that the ray was in.
///
/// Near an edge, the exact ray may come to the walk's cell through another voxel. Its face would then be
/// buried, or open to the far side of a wall, where a bounce must not start. So this follows the exact ray
/// back until it is in cells that the walk passed too, and takes the earliest voxel on the way.
template <Query kQuery = Query::closest, class Real>
SVO_HOST_DEVICE Surface<Real> find_surface(const TraceScene& scene, glm::vec<3, Real> origin,
                                           glm::vec<3, Real> direction, Real t_min, const WalkHit& hit,
                                           std::uint8_t medium = 0) {
    const Real near_edge = detail::near_edge<Real>(scene.tree);
    const int width = 1 << hit.level();
    Surface<Real> surface{0, hit.cell(), width, {}, hit.voxel};
    int in_doubt = detail::enter_cube(surface, origin, direction, t_min, near_edge);
    // On a larger cube, the planes between its own cells may be near too.
    if (width > 1 && (in_doubt > 0 || detail::is_near_corner(origin + direction * surface.t, near_edge)))
        in_doubt = 3;
    if (in_doubt == 0) return surface;

    Surface<Real> behind{0, detail::entry_cell(surface, origin, direction), 1, surface.normal, kNoVoxel};
    for (int back = 0; back < kMostCellsBack; ++back) {
        behind.cell += behind.normal;
        behind.voxel = find_voxel(scene.tree, behind.cell);
        const bool stops_ray = kQuery == Query::leave ? behind.voxel == kNoVoxel ||
                                                            scene.attributes[behind.voxel].material != medium
                                                      : behind.voxel != kNoVoxel;
        if (!stops_ray && --in_doubt == 0) break;
        const int its_doubt = detail::enter_cube(behind, origin, direction, t_min, near_edge);
        if (stops_ray) {
            surface = behind;
            in_doubt = its_doubt;
        }
        if (in_doubt == 0 || behind.normal == glm::ivec3(0)) break;
    }
    return surface;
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

    SVO_HOST_DEVICE static HitCube of(const WalkHit& hit) { return {hit.cell(), 1 << hit.level()}; }
};

/// A shortcut to find_surface() and spawn_point() that reads no memory, and so can run on vectors.
struct Entry {
    float t;
    glm::ivec3 normal;  // 0 if the shortcut fails: the ray started inside, or passed near an edge.
    glm::vec3 point;
};

SVO_HOST_DEVICE Entry find_entry(const OctreeView& tree, const Ray& ray, HitCube cube) {
    Surface<float> surface{0, cube.cell, cube.width, glm::ivec3(0), kNoVoxel};
    const auto near_edge = detail::near_edge<float>(tree);
    const int in_doubt = detail::enter_cube(surface, ray.origin, ray.direction, ray.t_min, near_edge);
    const bool near_corner = detail::is_near_corner(ray.origin + ray.direction * surface.t, near_edge);
    const int sure = in_doubt + (near_corner ? 1 : 0) == 0 ? 1 : 0;
    return {surface.t, surface.normal * sure, spawn_point(tree, ray, surface)};
}

}  // namespace voxstage
