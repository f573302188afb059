#pragma once

#include "api/worker_pool.hpp"
#include "svo/render/resident_scene.hpp"
#include "svo/trace/stretches.hpp"
#include "svo/trace/user_space.hpp"
#include "voxstage/ray_caster.hpp"

namespace voxstage {

/// One call of a RayCaster that looks inside voxels. It takes the rays to a backend in chunks.
class StretchFinder {
public:
    StretchFinder(Worker& worker, const ResidentScene& scene, Space space)
        : worker_(worker), scene_(scene), space_(scene.host(), space) {}

    void path_lengths(std::span<const PreciseRay> rays, std::span<double> lengths);
    Stretches stretches(std::span<const PreciseRay> rays);
    void contains(std::span<const glm::dvec3> points, std::span<std::uint8_t> flags);

private:
    using RayAt = std::function<PreciseRay(std::size_t)>;
    using TakeChunk =
        std::function<void(std::size_t first, const FindStretches& work, std::span<const StretchSum>)>;

    PreciseRay in_cells(const PreciseRay& ray) const;
    void sum_up(std::size_t count, const Label* labels, const RayAt& ray_at, const TakeChunk& take);

    Worker& worker_;
    const ResidentScene& scene_;
    UserSpace space_;
};

}  // namespace voxstage
