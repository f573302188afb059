#include "app/cli/ray_caster.hpp"

#include <algorithm>
#include <cmath>

#include "svo/trace/surface.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kGrain = 4096;

/// A ray in cells. The largest part of its direction is in [1, 2), so its t is the caller's times 2^exponent.
struct ScaledRay {
    glm::dvec3 origin;
    glm::dvec3 direction;
    int exponent = 0;

    bool is_ray() const {
        for (int a = 0; a < 3; ++a) {
            if (!std::isfinite(origin[a]) || !std::isfinite(direction[a])) return false;
        }
        return direction != glm::dvec3(0);
    }

    void rescale() {
        if (!is_ray()) return;
        const int shift =
            std::ilogb(std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)}));
        for (int a = 0; a < 3; ++a) direction[a] = std::scalbn(direction[a], -shift);
        exponent += shift;
    }
};

ScaledRay to_cells(const RayRecord& record, const UserSpace& space) {
    ScaledRay ray{space.point_to_cells(record.origin), record.direction};
    ray.rescale();  // First, so that the transform can neither overflow nor underflow.
    ray.direction = space.vector_to_cells(ray.direction);
    ray.rescale();
    return ray;
}

/// Moves a far origin along its ray to within a cell of the box [0, size]. A move is good to 52 bits of its
/// length, so from very far away several are needed.
glm::dvec3 approach_box(glm::dvec3 origin, glm::dvec3 direction, glm::dvec3 size) {
    constexpr int kMostMoves = 24;
    for (int move = 0; move < kMostMoves; ++move) {
        double t = move == 0 ? 0 : std::numeric_limits<double>::lowest();
        for (int a = 0; a < 3; ++a) {
            if (direction[a] != 0)
                t = std::max(t, ((direction[a] < 0 ? size[a] + 1 : -1) - origin[a]) / direction[a]);
        }
        if (std::abs(t) < 0.25) break;
        for (int a = 0; a < 3; ++a) origin[a] = std::fma(direction[a], t, origin[a]);
    }
    return origin;
}

/// The nearest float in the same cell. What is still far away after approach_box() misses, and stays far.
float narrow_within_cell(double coordinate) {
    const auto nearest = static_cast<float>(std::clamp(coordinate, -1e9, 1e9));
    return nearest >= std::floor(coordinate) + 1 ? std::nextafter(nearest, -kInfinity) : nearest;
}

Ray narrow(const ScaledRay& scaled, glm::dvec3 size) {
    if (!scaled.is_ray()) return {};
    for (int a = 0; a < 3; ++a) {
        const bool beside_box = scaled.origin[a] < 0 || scaled.origin[a] >= size[a];
        if (scaled.direction[a] == 0 && beside_box) return {};  // However closely, it passes by.
    }
    const glm::dvec3 origin = approach_box(scaled.origin, scaled.direction, size);
    return {
        .origin = {narrow_within_cell(origin.x), narrow_within_cell(origin.y), narrow_within_cell(origin.z)},
        .direction = scaled.direction};
}

/// A ray that grazes a cell, within the walk's precision, may cross the plane of its face only far beyond it.
/// This is the last t at which it is still that close.
double last_t_near(const ScaledRay& ray, glm::dvec3 cell, int tree_depth) {
    const double precision = std::ldexp(1.0, tree_depth - 21);
    double t = std::numeric_limits<double>::infinity();
    for (int a = 0; a < 3; ++a) {
        const double far_side = cell[a] + (ray.direction[a] < 0 ? -precision : 1 + precision);
        if (ray.direction[a] != 0) t = std::min(t, (far_side - ray.origin[a]) / ray.direction[a]);
    }
    return std::max(t, 0.0);
}

}  // namespace

RayCaster::RayCaster(Backend& backend, std::shared_ptr<const Scene> scene, bool source_space)
    : backend_(backend),
      scene_(backend, std::move(scene)),
      space_(scene_.host(), source_space),
      rays_there_(backend.allocate(kMostRays * sizeof(Ray))),
      hits_there_(backend.allocate(kMostRays * sizeof(Hit))) {}

std::span<const HitRecord> RayCaster::cast(std::span<const RayRecord> records) {
    const Scene& scene = scene_.host();
    rays_.resize(records.size());
    hits_.resize(records.size());
    results_.assign(records.size(), {});
    parallel_ranges(records.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            rays_[i] = narrow(to_cells(records[i], space_), scene.tree.size());
    });

    backend_.upload(rays_there_.get(), std::as_bytes(std::span(rays_)));
    backend_.trace(scene_.view(),
                   {Query::closest, static_cast<const Ray*>(rays_there_.get()),
                    static_cast<Hit*>(hits_there_.get()), static_cast<std::uint32_t>(records.size())},
                   nullptr);
    backend_.download(std::as_writable_bytes(std::span(hits_)), hits_there_.get());

    const TraceScene host{scene.tree.view(), scene.attributes.view()};
    parallel_ranges(records.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            if (!hits_[i].found()) continue;
            const ScaledRay ray = to_cells(records[i], space_);
            const Surface<double> surface = find_surface(host, ray.origin, ray.direction, 0.0, hits_[i]);
            const double t = std::min(surface.t, last_t_near(ray, surface.cell, scene.tree.depth()));
            results_[i] = {1, std::scalbn(t, -ray.exponent), surface.cell,
                           space_.normal_from_cells(surface.normal)};
        }
    });
    return results_;
}

}  // namespace voxstage
