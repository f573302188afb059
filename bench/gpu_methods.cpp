#include "bench/method.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage::bench {

Methods gpu_methods(const LoadedScene& scene, const Options& options) {
    Methods methods;
    const auto place = std::make_shared<SceneOnBackend>(make_gpu_backend(), scene);
    for (const ScheduleInfo& schedule : kSchedules) {
        if (!options.methods.allows(schedule.name)) continue;
        methods.push_back(make_backend_method({std::string(schedule.name)}, place, {schedule.schedule}));
    }
    return methods;
}

}  // namespace voxstage::bench
