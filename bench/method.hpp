#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "bench/options.hpp"
#include "bench/workload.hpp"

namespace voxstage::bench {

struct MethodInfo {
    std::string name;
    std::vector<std::string> variants{""};  // Ways to run it, of which only the fastest is reported.
    int threads = 0;                        // The limit while it runs. 0: none, for the GPU's methods.
    int warm_ups = 1;                       // The runs that each variant needs to reach its speed.
    std::uint64_t bytes = 0;                // Of what it traces through,
    double build_ms = 0;  // and the time to make that: a peer's from our tree, ours from the source.
};

/// `info` for one of our own methods, with the bytes and the build time of its tree.
inline MethodInfo with_tree(MethodInfo info, const LoadedScene& scene) {
    info.bytes = scene.tree().bytes();
    info.build_ms = scene.load_ms;
    return info;
}

/// One way to trace rays through one scene, or to render it.
class Method {
public:
    explicit Method(MethodInfo info) : info_(std::move(info)) {}
    Method(const Method&) = delete;
    Method& operator=(const Method&) = delete;
    virtual ~Method() = default;

    const MethodInfo& info() const { return info_; }

    /// Prepares for runs that each do `work` that many times over. `work` outlives those runs.
    virtual void load(const Workload& work, int in_flight) = 0;
    /// What is timed: one call, which returns when all results are written.
    virtual void run(std::size_t variant) = 0;
    /// Runs afresh. For rays, gives each one's t: infinite for a miss, and any finite value for an occluded
    /// ray. For samples, gives the picture in linear RGBA.
    virtual std::vector<float> answers(std::size_t variant) = 0;
    /// What else the table should say about the work that is loaded.
    virtual std::string details(std::size_t /*variant*/) { return ""; }

private:
    MethodInfo info_;
};

using Methods = std::vector<std::unique_ptr<Method>>;

// Each makes the methods that `options` allow.
Methods cpu_ray_methods(const LoadedScene& scene, const Options& options);
Methods cpu_sample_methods(const LoadedScene& scene, const Options& options);
Methods gpu_ray_methods(const LoadedScene& scene, const Options& options);
Methods gpu_sample_methods(const LoadedScene& scene, const Options& options);

template <class Work>
double time_ms(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace voxstage::bench
