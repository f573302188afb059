#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "bench/options.hpp"
#include "bench/workload.hpp"
#include "svo/render/resident_scene.hpp"

namespace voxstage::bench {

struct MethodInfo {
    std::string name;
    std::string variant{};    // Of methods with the same name and threads, only the fastest is reported.
    int threads = 0;          // The limit while it runs. 0: none, for the GPU's methods.
    std::uint64_t bytes = 0;  // Of what it traces through,
    double build_ms = 0;      // and the time to make that: a peer's from our tree, ours from the source.
};

/// `info` for one of our own methods, with the bytes and the build time of its tree.
inline MethodInfo with_tree(MethodInfo info, const Octree& tree, double load_ms) {
    info.bytes = tree.bytes();
    info.build_ms = load_ms;
    return info;
}

/// One way to trace rays through one scene.
class Method {
public:
    explicit Method(MethodInfo info) : info_(std::move(info)) {}
    Method(const Method&) = delete;
    Method& operator=(const Method&) = delete;
    virtual ~Method() = default;

    const MethodInfo& info() const { return info_; }

    /// Puts the rays where the method reads them. `set` lives until distances() has been called.
    virtual void load(const RaySet& set) = 0;
    /// What is timed: traces all rays, and returns when each one's t is written.
    virtual void run() = 0;
    /// The last run's t for each ray, infinite for a miss. For Query::any, a hit may give any finite value.
    virtual std::vector<float> distances() = 0;
    /// What else the table should say about the rays that are loaded.
    virtual std::string details() { return ""; }

private:
    MethodInfo info_;
};

using Methods = std::vector<std::unique_ptr<Method>>;

/// Each makes the methods that `options` allow. The first is the one that the others are compared with.
Methods cpu_methods(const LoadedScene& scene, const Options& options);
Methods gpu_methods(const LoadedScene& scene, const Options& options);

/// A backend with a scene in its memory, which several methods may share.
struct SceneOnBackend {
    SceneOnBackend(std::unique_ptr<Backend> owned, const LoadedScene& loaded)
        : backend(std::move(owned)),
          scene(*Internals::resident(loaded.scene, *backend)),
          load_ms(loaded.load_ms) {}

    std::unique_ptr<Backend> backend;
    ResidentScene scene;
    double load_ms;
};

/// Times Backend::trace under `engine`. The info's bytes and build time are filled in.
std::unique_ptr<Method> make_backend_method(MethodInfo info, std::shared_ptr<SceneOnBackend> place,
                                            Engine engine = {});

template <class Work>
double time_ms(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace voxstage::bench
