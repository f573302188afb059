#include "svo/trace/precise.hpp"

#include <algorithm>
#include <cmath>

#include <glm/vector_relational.hpp>

#include "svo/trace/host_view.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

double precision_in_cells(int tree_depth) {
    return (1 << tree_depth) * 0x1p-21;
}

double largest_part(glm::dvec3 vector) {
    return std::max(std::max(std::abs(vector.x), std::abs(vector.y)), std::abs(vector.z));
}

/// A power of two and its inverse, so scaling by them is exact.
struct Scale {
    double factor = 1;
    double inverse = 1;

    /// One that gives `vector` a length that suits a float. Nearly every vector has that already.
    [[gnu::always_inline]] static Scale taming(glm::dvec3 vector) {
        const double largest = largest_part(vector);
        if (largest > 0x1p-20 && largest < 0x1p20) [[likely]]
            return {};
        const int exponent = std::clamp(std::ilogb(largest), -1022, 1022);
        return {std::ldexp(1.0, -exponent), std::ldexp(1.0, exponent)};
    }
};

/// A ray in cells, whose direction is neither very short nor very long.
struct ScaledRay {
    glm::dvec3 origin;
    glm::dvec3 direction;
    double t_min;
    double t_max;
    // The direction's scales before and after the transform to cells. Their product might overflow.
    Scale first;
    Scale second;

    [[gnu::always_inline]] ScaledRay(const PreciseRay& ray, const UserSpace& space)
        : origin(space.point_to_cells(ray.origin)), first(Scale::taming(ray.direction)) {
        direction = space.vector_to_cells(ray.direction * first.factor);
        second = Scale::taming(direction);
        direction *= second.factor;
        t_min = ray.t_min * first.inverse * second.inverse;
        t_max = ray.t_max * first.inverse * second.inverse;
    }

    double callers_t(double t) const { return t * second.factor * first.factor; }

    /// Whether the point at `t` lies in the box [low, high].
    bool is_in(double t, glm::dvec3 low, glm::dvec3 high) const {
        const glm::dvec3 point = origin + direction * t;
        return glm::all(glm::greaterThanEqual(point, low)) && glm::all(glm::lessThanEqual(point, high));
    }

    /// False if it is no ray, or runs beside the box [0, size), however closely.
    bool may_meet(glm::dvec3 size) const {
        for (int a = 0; a < 3; ++a) {
            if (!std::isfinite(origin[a]) || !std::isfinite(direction[a])) return false;
            if (direction[a] == 0 && (origin[a] < 0 || origin[a] >= size[a])) return false;
        }
        return direction != glm::dvec3(0) && t_min < t_max;
    }

    /// When the line comes within a cell of that box.
    double t_near(glm::dvec3 size) const {
        double t = -kNever;
        for (int a = 0; a < 3; ++a) {
            if (direction[a] != 0)
                t = std::max(t, ((direction[a] < 0 ? size[a] + 1 : -1) - origin[a]) / direction[a]);
        }
        return t;
    }

    double move_by(double t) {
        for (int a = 0; a < 3 && t != 0; ++a) origin[a] = std::fma(direction[a], t, origin[a]);
        return t;
    }

    /// Moves the origin to t_near(), or to t_min if later, and returns how far. A move is good to 52 bits of
    /// its length, so a very distant origin needs several. A ray that is still far away after them misses.
    double approach(glm::dvec3 size) {
        constexpr int kMostMoves = 24;
        if (is_in(t_min, glm::dvec3(0), size)) return move_by(t_min);
        double t = t_near(size);
        if (t_min >= t) return move_by(t_min);
        double moved = 0;
        for (int move = 0; move < kMostMoves && std::abs(t) * largest_part(direction) >= 0.5; ++move) {
            moved += move_by(t);
            t = t_near(size);
        }
        return moved;
    }

    /// What to add to t_max so that the walk, which steps past each plane, still reaches a cell hit in time.
    double overshoot(int tree_depth) const {
        if (t_max == kNever) return 0;
        const double slowest = std::min({speed(0), speed(1), speed(2)});
        return std::min(precision_in_cells(tree_depth) / slowest, kMostCellsBack / largest_part(direction));
    }

    double speed(int axis) const { return direction[axis] == 0 ? kNever : std::abs(direction[axis]); }

    /// Limits `t` to while the ray is within the walk's precision of `cell`. A ray that only grazes the cell
    /// may cross the plane of its face far beyond it.
    double while_near(double t, glm::dvec3 cell, int tree_depth) const {
        const double precision = precision_in_cells(tree_depth);
        const glm::dvec3 low = cell - precision;
        const glm::dvec3 high = cell + (1 + precision);
        if (is_in(t, low, high)) return t;
        for (int a = 0; a < 3; ++a) {
            if (direction[a] != 0)
                t = std::min(t, ((direction[a] < 0 ? low : high)[a] - origin[a]) / direction[a]);
        }
        return t;
    }
};

}  // namespace

float narrow_within_cell(double coordinate) {
    const auto nearest = static_cast<float>(std::clamp(coordinate, -1e9, 1e9));
    const bool crossed = nearest > coordinate && static_cast<float>(static_cast<int>(nearest)) == nearest;
    return crossed ? std::nextafter(nearest, -kInfinity) : nearest;
}

PreciseRays::PreciseRays(const SceneData& scene, Space space)
    : scene_(host_view(scene)), space_(scene, space) {}

Ray PreciseRays::narrow(const PreciseRay& ray) const {
    ScaledRay scaled(ray, space_);
    const glm::dvec3 size = scene_.tree.size;
    if (!scaled.may_meet(size)) return {};
    const double moved = scaled.approach(size);
    const glm::dvec3 origin = scaled.origin;
    // The ray is made a little too long, and refine() drops hits beyond the true t_max.
    return {
        .origin = {narrow_within_cell(origin.x), narrow_within_cell(origin.y), narrow_within_cell(origin.z)},
        .direction = scaled.direction,
        .t_max = static_cast<float>((scaled.t_max - moved) * (1 + 0x1p-20) + std::abs(moved) * 0x1p-50 +
                                    scaled.overshoot(scene_.tree.depth))};
}

PreciseHit PreciseRays::refine(const PreciseRay& ray, const WalkHit& hit) const {
    if (!hit.found()) return {};
    const ScaledRay scaled(ray, space_);
    const Surface<double> surface = find_surface(scene_, scaled.origin, scaled.direction, scaled.t_min, hit);
    const double near = scaled.while_near(surface.t, surface.cell, scene_.tree.depth);
    const double t = std::max(ray.t_min, scaled.callers_t(near));
    if (t >= ray.t_max) return {};
    return {t, surface.cell, space_.normal_from_cells(surface.normal)};
}

}  // namespace voxstage
