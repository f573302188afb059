#include <cstdio>

#include <fmt/format.h>

#include "bench/api_method.hpp"
#include "bench/cpu_peer.hpp"
#include "cpu/cpu_backend.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage::bench {
namespace {

class PeerMethod final : public Method {
public:
    explicit PeerMethod(CpuPeer peer) : Method(std::move(peer.info)), trace_(std::move(peer.trace)) {}

    void load(const RaySet& set) override {
        set_ = &set;
        t_.assign(set.rays.size(), 0);
    }

    void run() override {
        constexpr std::size_t kTileRays = 1024;  // As in our backend.
        parallel_for(divide_up(t_.size(), kTileRays), [&](std::size_t tile) {
            const std::size_t first = tile * kTileRays;
            trace_(set_->query, {&set_->rays[first], std::min(kTileRays, t_.size() - first)}, &t_[first]);
        });
    }

    std::vector<float> distances() override { return t_; }

private:
    decltype(CpuPeer::trace) trace_;
    const RaySet* set_ = nullptr;
    std::vector<float> t_;
};

std::vector<CpuPeer> make_peers(const Octree& tree, const Options& options) {
    std::vector<CpuPeer> peers;
    if (options.methods.allows("nanovdb")) peers = nanovdb_peers(tree, options.simd);
    if (options.methods.allows("embree")) {
#ifdef VOXSTAGE_EMBREE
        const std::vector<CpuPeer> variants = embree_peers(tree, options.simd, options.quick);
        peers.insert(peers.end(), variants.begin(), variants.end());
#else
        fmt::print(stderr, "Skipping embree: this build is without it\n");
#endif
    }
    return peers;
}

}  // namespace

Methods cpu_methods(const LoadedScene& scene, const Options& options) {
    std::vector<int> thread_counts{options.threads > 0 ? std::min(options.threads, thread_count()) : 1};
    if (options.threads == 0 && thread_count() > 1) thread_counts.push_back(thread_count());
    const std::vector<CpuPeer> peers = make_peers(scene.tree(), options);

    Methods methods;
    for (const int threads : thread_counts) {
        const auto add_ours = [&](const char* name, SimdTarget::Trace trace) {
            if (!options.methods.allows(name)) return;
            auto backend = make_cpu_backend_for({options.simd.name, trace, trace});
            methods.push_back(
                make_backend_method({.name = name, .threads = threads},
                                    std::make_shared<SceneOnBackend>(std::move(backend), scene)));
        };
        add_ours("simd", options.simd.trace);
        add_ours("scalar", options.simd.trace_scalar);
        if (options.methods.includes("api"))
            methods.push_back(std::make_unique<ApiMethod>(MethodInfo{.name = "api", .threads = threads},
                                                          scene, BackendChoice::cpu));
        for (CpuPeer peer : peers) {
            peer.info.threads = threads;
            methods.push_back(std::make_unique<PeerMethod>(std::move(peer)));
        }
    }
    return methods;
}

}  // namespace voxstage::bench
