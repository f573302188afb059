#pragma once

#include <functional>
#include <span>

#include "bench/method.hpp"
#include "svo/render/backend.hpp"

namespace voxstage::bench {

/// One batch, with all the copies that are in flight.
struct RayCall {
    std::size_t variant;
    Query query;
    std::span<const Ray> rays;
    void* results;
    int copies;
};

struct RayTracer {
    std::shared_ptr<Backend> memory;  // Holds the rays and the results.
    /// The size of a result for each query. It starts with t, or is a flag of one byte.
    std::size_t closest_bytes, any_bytes;
    std::function<void(const RayCall&)> trace;
    std::function<std::string(const RayCall&)> details{};
};

/// Lays copies of the rays end to end, in memory of the method's own, and times `tracer` on them.
std::unique_ptr<Method> make_ray_method(MethodInfo info, RayTracer tracer);

/// Backend::trace, with an engine for each variant.
RayTracer backend_tracer(const std::shared_ptr<Backend>& backend, const Scene& scene,
                         const std::vector<Engine>& engines = {{}});

/// The public RayCaster, with rays and answers in host memory.
RayTracer api_tracer(const Scene& scene, BackendChoice backend);

}  // namespace voxstage::bench
