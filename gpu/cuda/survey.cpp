#include "gpu/cuda/resources.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage {
namespace {

std::string version_text(int version) {
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

GpuSurvey look_for_gpus() {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    GpuSurvey survey{
        .gpus = {}, .why_none = {}, .driver = version_text(driver), .toolkit = version_text(CUDART_VERSION)};

    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    for (int device = 0; status == cudaSuccess && device < count; ++device) {
        cudaDeviceProp card{};
        status = cudaGetDeviceProperties(&card, device);
        survey.gpus.push_back({card.name, fmt::format("{}.{}", card.major, card.minor),
                               card.multiProcessorCount, card.totalGlobalMem,
                               card.major * 10 + card.minor >= 75});
    }
    if (status == cudaSuccess && count > 0) return survey;

    cudaGetLastError();
    survey.gpus.clear();
    if (driver == 0) {
        survey.why_none = "there is no NVIDIA driver";  // CUDA itself would call it "insufficient".
    } else if (status == cudaErrorInsufficientDriver) {
        survey.why_none = fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}",
                                      survey.driver, survey.toolkit);
    } else {
        survey.why_none = cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
    }
    return survey;
}

}  // namespace

GpuSurvey survey_gpus() {
    static const GpuSurvey survey = look_for_gpus();
    return survey;
}

bool is_visible_to_gpu(const void* memory, int device) {
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, memory), "asking where an array lies");
    if (attributes.type == cudaMemoryTypeDevice) return attributes.device == device;
    return attributes.type != cudaMemoryTypeUnregistered;
}

std::uint64_t free_gpu_memory(int device) {
    const cuda::DeviceScope scope(device);
    std::size_t free = 0;
    std::size_t total = 0;
    cuda::check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
}

}  // namespace voxstage
