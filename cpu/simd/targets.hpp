#pragma once

#include <span>
#include <string_view>

#include "svo/trace/ray.hpp"

namespace voxstage {

/// The walks as compiled for one instruction set. Each traces a batch on the calling thread.
struct SimdTarget {
    using Trace = void (*)(const TraceScene& scene, const RayBatch& batch);

    std::string_view name;
    Trace trace;  // The fastest way. It is best with a thousand rays or more, neighbours in runs of 64.
    Trace trace_scalar;  // The reference: trace_ray, one ray after another.
};

/// Those that this processor can run, the best first. The last is "portable", which has only the scalar walk.
std::span<const SimdTarget> simd_targets();

}  // namespace voxstage
