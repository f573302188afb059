#include "bench/method.hpp"
#include "cpu/cpu_backend.hpp"

namespace voxstage::bench {

Methods cpu_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    if (options.methods.allows("scalar")) {
        methods.push_back(make_backend_method({.name = "scalar", .threads = 1},
                                              std::make_shared<SceneOnBackend>(make_cpu_backend(), scene)));
    }
    return methods;
}

}  // namespace voxstage::bench
