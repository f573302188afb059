// NanoVDB leaves a step unset for an axis that the ray does not move along, and never takes it.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/HDDA.h>
#include <nanovdb/util/Ray.h>

#include "bench/cpu_peer.hpp"
#include "bench/nanovdb_grid.hpp"

namespace voxstage::bench {
namespace {

using Trace = void (*)(const nanovdb::FloatGrid& grid, std::span<const Ray> rays, float* t);

/// NanoVDB has one query for all kinds of ray. Flattening compiles all of it for the caller's instructions.
[[gnu::flatten]] void first_active(const nanovdb::FloatGrid& grid, std::span<const Ray> rays, float* t) {
    const auto vector = [](glm::vec3 v) { return nanovdb::Vec3f(v.x, v.y, v.z); };
    auto accessor = grid.getAccessor();
    for (const Ray& ray : rays) {
        nanovdb::Ray<float> theirs(vector(ray.origin), vector(ray.direction), ray.t_min);
        nanovdb::Coord cell;
        float found = 0;
        *t++ = nanovdb::firstActive(theirs, accessor, cell, found) ? found : kInfinity;
    }
}

#ifdef __x86_64__

[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] void first_active_avx2(const nanovdb::FloatGrid& grid,
                                                                          std::span<const Ray> rays,
                                                                          float* t) {
    first_active(grid, rays, t);
}

[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi,bmi2")]] void first_active_avx512(
    const nanovdb::FloatGrid& grid, std::span<const Ray> rays, float* t) {
    first_active(grid, rays, t);
}

#endif

Trace compiled_for([[maybe_unused]] const SimdTarget& target) {
#ifdef __x86_64__
    if (target.name == "AVX-512") return first_active_avx512;
    if (target.name == "AVX2") return first_active_avx2;
#endif
    return first_active;
}

}  // namespace

std::vector<CpuPeer> nanovdb_peers(const Octree& tree, const SimdTarget& target) {
    NanoVdbGrid grid;
    const double build_ms = time_ms([&] { grid = build_nanovdb_grid(tree); });
    return {{{.name = "nanovdb", .bytes = grid.bytes.size(), .build_ms = build_ms},
             [grid, trace = compiled_for(target)](Query /*query*/, std::span<const Ray> rays, float* t) {
                 trace(*reinterpret_cast<const nanovdb::FloatGrid*>(grid.bytes.data()), rays, t);
             }}};
}

}  // namespace voxstage::bench
