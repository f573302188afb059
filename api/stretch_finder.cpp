#include "api/stretch_finder.hpp"

#include <glm/geometric.hpp>

#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr PreciseRay kNoRay{.t_max = 0};

bool is_finite(glm::dvec3 vector) {
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

}  // namespace

PreciseRay StretchFinder::in_cells(const PreciseRay& ray) const {
    const PreciseRay moved{space_.point_to_cells(ray.origin), ray.t_min,
                           space_.vector_to_cells(ray.direction), ray.t_max};
    const bool is_ray =
        is_finite(moved.origin) && is_finite(moved.direction) && moved.direction != glm::dvec3(0);
    return is_ray && ray.t_min < ray.t_max ? moved : kNoRay;
}

void StretchFinder::sum_up(std::size_t count, const Label* labels, const RayAt& ray_at,
                           const TakeChunk& take) {
    constexpr std::size_t kChunk = 1 << 18;
    constexpr std::size_t kGrain = 4096;
    Backend& backend = *worker_.backend;
    const bool copies = backend.info().where == Where::gpu;
    for (std::size_t first = 0; first < count; first += kChunk) {
        const auto size = static_cast<std::uint32_t>(std::min(kChunk, count - first));
        const auto rays = worker_.rays.reserve<PreciseRay>(backend, size, copies);
        const auto sums = worker_.results.reserve<StretchSum>(backend, size, copies);
        parallel_ranges(size, kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) rays.host[i] = ray_at(first + i);
        });
        if (copies) backend.upload(rays.there, std::as_bytes(rays.host));
        const FindStretches work{scene_.view(), labels, rays.there, size, sums.there, nullptr, nullptr};
        backend.find_stretches(work);
        if (copies) backend.download(std::as_writable_bytes(sums.host), sums.there);
        take(first, work, sums.host);
    }
}

void StretchFinder::path_lengths(std::span<const PreciseRay> rays, std::span<double> lengths) {
    const auto take = [&](std::size_t first, const FindStretches& /*work*/,
                          std::span<const StretchSum> sums) {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            const glm::dvec3 direction = rays[first + i].direction;
            lengths[first + i] =
                sums[i].count == 0 ? 0 : sums[i].t_inside * std::hypot(direction.x, direction.y, direction.z);
        }
    };
    sum_up(rays.size(), nullptr, [&](std::size_t i) { return in_cells(rays[i]); }, take);
}

/// Each chunk is traced twice: to count its stretches, and to write them.
Stretches StretchFinder::stretches(std::span<const PreciseRay> rays) {
    Stretches found;
    found.offsets.reserve(rays.size() + 1);
    const auto take = [&](std::size_t /*first*/, FindStretches work, std::span<const StretchSum> sums) {
        const std::size_t before = found.all.size();
        std::vector<std::uint64_t> offsets;
        offsets.reserve(sums.size());
        for (const StretchSum& sum : sums) {
            offsets.push_back(found.offsets.back() - before);
            found.offsets.push_back(found.offsets.back() + sum.count);
        }
        const std::size_t added = found.offsets.back() - before;
        if (added == 0) return;
        require_memory(static_cast<double>((before + 2 * added) * sizeof(Stretch)), "listing the stretches");
        found.all.resize(before + added);

        Backend& backend = *worker_.backend;
        const Memory offsets_there = backend.share(std::as_bytes(std::span(offsets)));
        const Memory stretches_there = backend.allocate(added * sizeof(Stretch));
        work.offsets = static_cast<const std::uint64_t*>(offsets_there.get());
        work.stretches = static_cast<Stretch*>(stretches_there.get());
        backend.find_stretches(work);
        backend.download(std::as_writable_bytes(std::span(found.all).last(added)), work.stretches);
    };
    sum_up(rays.size(), scene_.labels(), [&](std::size_t i) { return in_cells(rays[i]); }, take);
    return found;
}

void StretchFinder::contains(std::span<const glm::dvec3> points, std::span<std::uint8_t> flags) {
    const auto point_at = [&](std::size_t i) {
        const glm::dvec3 point = space_.point_to_cells(points[i]);
        return is_finite(point) ? PreciseRay{.origin = point} : kNoRay;
    };
    const auto take = [&](std::size_t first, const FindStretches& /*work*/,
                          std::span<const StretchSum> sums) {
        for (std::size_t i = 0; i < sums.size(); ++i) flags[first + i] = sums[i].count > 0 ? 1 : 0;
    };
    sum_up(points.size(), nullptr, point_at, take);
}

}  // namespace voxstage
