#include "bench/cpu_peer.hpp"
#include "bench/nanovdb_grid.hpp"
#include "bench/nanovdb_march.hpp"

namespace voxstage::bench {
namespace {

using Trace = void (*)(const nanovdb::MaskGrid& grid, std::span<const Ray> rays, Hit* hits);

/// Flattening compiles all of it for the caller's instructions.
[[gnu::flatten]] void march_rays(const nanovdb::MaskGrid& grid, std::span<const Ray> rays, Hit* hits) {
    for (const Ray& ray : rays) (hits++)->t = march::first_voxel(grid, ray);
}

#ifdef __x86_64__

[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] void march_rays_avx2(const nanovdb::MaskGrid& grid,
                                                                        std::span<const Ray> rays,
                                                                        Hit* hits) {
    march_rays(grid, rays, hits);
}

[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi,bmi2")]] void march_rays_avx512(
    const nanovdb::MaskGrid& grid, std::span<const Ray> rays, Hit* hits) {
    march_rays(grid, rays, hits);
}

#endif

Trace compiled_for([[maybe_unused]] const SimdTarget& target) {
#ifdef __x86_64__
    if (target.name == "AVX-512") return march_rays_avx512;
    if (target.name == "AVX2") return march_rays_avx2;
#endif
    return march_rays;
}

}  // namespace

CpuPeer nanovdb_peer(const Octree& tree, const SimdTarget& target) {
    NanoVdbGrid grid;
    const double build_ms = time_ms([&] { grid = build_nanovdb_grid(tree); });
    return {{.name = "nanovdb", .bytes = grid.bytes.size(), .build_ms = build_ms},
            [grid, trace = compiled_for(target)](const RayCall& call) {
                trace(*reinterpret_cast<const nanovdb::MaskGrid*>(grid.bytes.data()), call.rays,
                      static_cast<Hit*>(call.results));
            }};
}

}  // namespace voxstage::bench
