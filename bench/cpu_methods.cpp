#include <algorithm>

#include "bench/cpu_peer.hpp"
#include "bench/sample_method.hpp"
#include "cpu/cpu_backend.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::bench {
namespace {

std::vector<int> thread_counts(const Options& options) {
    if (options.threads > 0) return {std::min(options.threads, thread_count())};
    if (thread_count() == 1) return {1};
    return {1, thread_count()};
}

/// Calls `add(info, backend)` for each of our walks.
template <class Add>
void for_each_walk(const LoadedScene& scene, const Options& options, int threads, Add add) {
    for (const auto& [name, trace] :
         {std::pair("simd", options.simd.trace), std::pair("scalar", options.simd.trace_scalar)}) {
        if (!options.methods.allows(name)) continue;
        add(with_tree({.name = name, .threads = threads}, scene),
            make_cpu_backend_for({options.simd.name, trace, trace}));
    }
}

std::vector<CpuPeer> make_peers([[maybe_unused]] const Octree& tree,
                                [[maybe_unused]] const Options& options) {
    std::vector<CpuPeer> peers;
#ifdef VOXSTAGE_NANOVDB
    if (options.methods.allows("nanovdb")) peers.push_back(nanovdb_peer(tree, options.simd));
#endif
#ifdef VOXSTAGE_EMBREE
    if (options.methods.allows("embree")) peers.push_back(embree_peer(tree, options.simd, options.quick));
#endif
    return peers;
}

RayTracer in_tiles(const CpuPeer& peer) {
    return {make_cpu_backend(), sizeof(Hit), sizeof(Hit), [trace = peer.trace](const RayCall& call) {
                constexpr std::size_t kTileRays = 1024;  // As in our backend.
                parallel_for(divide_up(call.rays.size(), kTileRays), [&](std::size_t index) {
                    const std::size_t first = index * kTileRays;
                    RayCall tile = call;
                    tile.rays = call.rays.subspan(first, std::min(kTileRays, call.rays.size() - first));
                    tile.results = static_cast<Hit*>(call.results) + first;
                    trace(tile);
                });
            }};
}

}  // namespace

Methods cpu_ray_methods(const LoadedScene& scene, const Options& options) {
    std::vector<CpuPeer> peers = make_peers(scene.tree(), options);
    // The library always takes the best instructions, so beside methods that are held back it comes by name.
    const bool with_api = options.simd.name == simd_targets().front().name ? options.methods.allows("api")
                                                                           : options.methods.includes("api");
    Methods methods;
    for (const int threads : thread_counts(options)) {
        for_each_walk(scene, options, threads, [&](const MethodInfo& info, std::unique_ptr<Backend> backend) {
            methods.push_back(make_ray_method(info, backend_tracer(std::move(backend), scene.scene)));
        });
        if (with_api) {
            methods.push_back(make_ray_method(with_tree({.name = "api", .threads = threads}, scene),
                                              api_tracer(scene.scene, BackendChoice::cpu)));
        }
        for (CpuPeer& peer : peers) {
            peer.info.threads = threads;
            methods.push_back(make_ray_method(peer.info, in_tiles(peer)));
        }
    }
    return methods;
}

Methods cpu_sample_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    for (const int threads : thread_counts(options)) {
        for_each_walk(scene, options, threads, [&](const MethodInfo& info, std::unique_ptr<Backend> backend) {
            Renderer renderer(scene.scene, BackendChoice::cpu);
            Internals::set_backend(renderer, std::move(backend));
            methods.push_back(make_sample_method(info, std::move(renderer)));
        });
    }
    return methods;
}

}  // namespace voxstage::bench
