#include <numeric>

#include "api/caster_state.hpp"
#include "svo/trace/arrays.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {

RayCaster::RayCaster(const Scene& scene, BackendChoice backend, const Engine& engine)
    : state_(std::make_unique<State>(scene, backend, engine)) {}

RayCaster::RayCaster(RayCaster&&) noexcept = default;
RayCaster& RayCaster::operator=(RayCaster&&) noexcept = default;
RayCaster::~RayCaster() = default;

BackendInfo RayCaster::backend() const {
    return state_->pool.info();
}

void RayCaster::closest(std::span<const Ray> rays, std::span<Hit> hits, FrameProfile* profile) const {
    state_->cast_from_host(rays, hits, profile);
}

void RayCaster::occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags,
                         FrameProfile* profile) const {
    state_->cast_from_host(rays, flags, profile);
}

void RayCaster::closest(std::span<const PreciseRay> rays, std::span<PreciseHit> hits, Space space,
                        FrameProfile* profile) const {
    require_one_each(rays.size(), hits.size());
    state_->cast_precisely(
        rays, space, [&](std::size_t i, const PreciseHit& hit) { hits[i] = hit; }, profile);
}

void RayCaster::occluded(std::span<const PreciseRay> rays, std::span<std::uint8_t> flags, Space space,
                         FrameProfile* profile) const {
    require_one_each(rays.size(), flags.size());
    state_->cast_precisely(
        rays, space, [&](std::size_t i, const PreciseHit& hit) { flags[i] = hit.found() ? 1 : 0; }, profile);
}

void RayCaster::path_lengths(std::span<const PreciseRay> rays, std::span<double> lengths, Space space) const {
    require_one_each(rays.size(), lengths.size());
    ArrayCaster(*this).path_lengths(arrays_of(rays.data(), rays.size(), space), {lengths.data(), true});
}

Stretches RayCaster::stretches(std::span<const PreciseRay> rays, Space space) const {
    const RayArrays arrays = arrays_of(rays.data(), rays.size(), space);
    std::vector<std::int32_t> offsets(rays.size() + 1);
    ArrayCaster(*this).count_stretches(arrays, offsets.data() + 1);
    const std::uint64_t total = std::accumulate(offsets.begin(), offsets.end(), std::uint64_t{0});
    if (total > INT32_MAX) throw failure("{} stretches are past the limit of {} a call", total, INT32_MAX);
    require_memory(static_cast<double>(2 * total * sizeof(Stretch)), "listing the stretches");
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

    std::vector<double> t_in(total), t_out(total);
    std::vector<Label> labels(total);
    ArrayCaster(*this).stretches(arrays, offsets.data(),
                                 {{t_in.data(), true}, {t_out.data(), true}, labels.data()});
    Stretches found{{offsets.begin(), offsets.end()}, std::vector<Stretch>(total)};
    for (std::size_t i = 0; i < total; ++i) found.all[i] = {t_in[i], t_out[i], labels[i]};
    return found;
}

void RayCaster::contains(std::span<const glm::dvec3> points, std::span<std::uint8_t> flags,
                         Space space) const {
    require_one_each(points.size(), flags.size());
    ArrayCaster(*this).contains({points.size(), space, {points.data(), true, 3}}, flags.data());
}

void RayCaster::closest(std::span<const Ray> rays, std::span<Hit> hits, CudaStream stream,
                        FrameProfile* profile) const {
    state_->cast_on_stream(rays, hits, stream, profile);
}

void RayCaster::occluded(std::span<const Ray> rays, std::span<std::uint8_t> flags, CudaStream stream,
                         FrameProfile* profile) const {
    state_->cast_on_stream(rays, flags, stream, profile);
}

}  // namespace voxstage
