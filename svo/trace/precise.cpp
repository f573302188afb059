#include "svo/trace/precise.hpp"

#include <algorithm>
#include <cmath>

#include "svo/trace/host_view.hpp"
#include "svo/trace/surface.hpp"

namespace voxstage {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

/// The power of two that brings the largest part of `vector` into [1, 2), or as near as a normal double can.
double normalising_scale(glm::dvec3 vector) {
    constexpr int kMantissaBits = 52;
    constexpr std::uint64_t kLargestExponent = 2046;  // As stored, with its bias of 1023.
    const double largest = std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
    const std::uint64_t exponent =
        std::min(std::bit_cast<std::uint64_t>(largest) >> kMantissaBits, kLargestExponent - 1);
    return std::bit_cast<double>((kLargestExponent - exponent) << kMantissaBits);
}

/// A ray in cells, whose direction has its largest part in [1, 2).
struct ScaledRay {
    glm::dvec3 origin;
    glm::dvec3 direction;
    double t_min;
    double t_max;
    // Before the transform, so that it can neither overflow nor underflow, and after. Their product might.
    double first_scale;
    double second_scale;

    ScaledRay(const PreciseRay& ray, const UserSpace& space) : origin(space.point_to_cells(ray.origin)) {
        first_scale = normalising_scale(ray.direction);
        direction = space.vector_to_cells(ray.direction * first_scale);
        second_scale = normalising_scale(direction);
        direction *= second_scale;
        t_min = ray.t_min / first_scale / second_scale;
        t_max = ray.t_max / first_scale / second_scale;
    }

    double callers_t(double t) const { return t * second_scale * first_scale; }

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

    /// Moves the origin there, or to t_min if that comes later, and returns how far. A move is good to 52
    /// bits of its length, so from very far away several are needed. What is still far away afterwards
    /// misses.
    double approach(glm::dvec3 size) {
        constexpr int kMostMoves = 24;
        double t = t_near(size);
        if (t_min >= t) return move_by(t_min);
        double moved = 0;
        for (int move = 0; move < kMostMoves && std::abs(t) >= 0.25; ++move, t = t_near(size))
            moved += move_by(t);
        return moved;
    }

    /// A ray that grazes a cell, within the walk's precision, may cross the plane of its face only far beyond
    /// it. This is the last t at which it is still that close.
    double last_t_near(glm::dvec3 cell, int tree_depth) const {
        const double precision = (1 << tree_depth) * 0x1p-21;
        double t = kNever;
        for (int a = 0; a < 3; ++a) {
            const double far_side = cell[a] + (direction[a] < 0 ? -precision : 1 + precision);
            if (direction[a] != 0) t = std::min(t, (far_side - origin[a]) / direction[a]);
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
    return {
        .origin = {narrow_within_cell(origin.x), narrow_within_cell(origin.y), narrow_within_cell(origin.z)},
        .direction = scaled.direction,
        // A little long, since refine() has the last word.
        .t_max = static_cast<float>((scaled.t_max - moved) * (1 + 0x1p-20) + std::abs(moved) * 0x1p-50)};
}

PreciseHit PreciseRays::refine(const PreciseRay& ray, const WalkHit& hit) const {
    if (!hit.found()) return {};
    const ScaledRay scaled(ray, space_);
    const Surface<double> surface = find_surface(scene_, scaled.origin, scaled.direction, scaled.t_min, hit);
    const double near = std::min(surface.t, scaled.last_t_near(surface.cell, scene_.tree.depth));
    const double t = std::max(ray.t_min, scaled.callers_t(near));
    if (t >= ray.t_max) return {};
    return {t, surface.cell, space_.normal_from_cells(surface.normal)};
}

}  // namespace voxstage
