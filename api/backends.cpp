#include "api/backends.hpp"

#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage {

std::unique_ptr<Backend> make_backend(BackendChoice choice, const Engine& engine, Progress* progress) {
    check_engine(engine);
    std::unique_ptr<Backend> backend;
    try {
        if (choice != BackendChoice::cpu) backend = make_gpu_backend(engine.device);
    } catch (const GpuError& error) {
        if (choice == BackendChoice::gpu) throw gpu_failure("no usable GPU: {}", error.what());
        if (progress != nullptr) progress->warn(fmt::format("running on the CPU: {}", error.what()));
    }
    if (!backend) backend = make_cpu_backend();
    backend->configure(engine);
    return backend;
}

BackendInfo find_backend(BackendChoice choice, Progress* progress) {
    return find_backend(choice, Engine(), progress);
}

BackendInfo find_backend(BackendChoice choice, const Engine& engine, Progress* progress) {
    return make_backend(choice, engine, progress)->info();
}

void require_on_gpu(const BackendInfo& backend, const void* array, std::size_t alignment,
                    std::string_view what) {
    if (backend.where != Where::gpu) throw wrong_call("a CUDA stream was given, but this runs on the CPU");
    if (!is_visible_to_gpu(array, backend.cuda_device))
        throw wrong_call("with a CUDA stream, the {} must be in device memory, on device {}", what,
                         backend.cuda_device);
    if (reinterpret_cast<std::uintptr_t>(array) % alignment != 0)
        throw wrong_call("the {} must be aligned to {} bytes", what, alignment);
}

}  // namespace voxstage
