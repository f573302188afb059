#include "cpu/simd/targets.hpp"

#include <vector>

#include "cpu/simd/vector_targets.hpp"
#include "svo/trace/walk.hpp"

namespace voxstage {
namespace {

void trace_portably(const TraceScene& scene, const RayBatch& batch) {
    with_query(batch.query, [&]<Query kQuery>() {
        for (std::uint32_t i = 0; i < batch.count; ++i)
            batch.hits[i] = trace_ray<kQuery>(scene, batch.rays[i]);
    });
}

}  // namespace

std::span<const SimdTarget> simd_targets() {
    static const std::vector<SimdTarget> targets = [] {
        std::vector<SimdTarget> all = vector_targets();
        all.push_back({"portable", trace_portably, trace_portably});
        return all;
    }();
    return targets;
}

}  // namespace voxstage
