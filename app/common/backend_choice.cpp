#include "app/common/backend_choice.hpp"

#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage {

std::unique_ptr<Backend> make_backend(BackendChoice choice, const Engine& engine, Progress& progress) {
    std::unique_ptr<Backend> backend;
    try {
        if (choice != BackendChoice::cpu) backend = make_gpu_backend();
    } catch (const GpuError& error) {
        if (choice == BackendChoice::gpu) throw GpuError("--backend gpu: no usable GPU: {}", error.what());
        progress.warn(fmt::format("running on the CPU: {}", error.what()));
    }
    if (!backend) backend = make_cpu_backend();
    backend->configure(engine);
    return backend;
}

}  // namespace voxstage
