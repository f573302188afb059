#include "gpu/cuda/resources.hpp"

#include <algorithm>

#include "gpu/gpu_backend.hpp"

namespace voxstage::cuda {

void check(cudaError_t status, const char* doing) {
    if (status == cudaSuccess) return;
    cudaGetLastError();  // Or the next launch would be blamed for it.
    throw gpu_failure("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
}

int current_device() {
    int device = 0;
    check(cudaGetDevice(&device), "asking for the device");
    return device;
}

DeviceScope::DeviceScope(int device) : device_(device), before_(current_device()) {
    if (device_ != before_) check(cudaSetDevice(device_), "choosing the device");
}

DeviceScope::~DeviceScope() {
    // An error that was left standing would be blamed on the next launch.
    if (device_ != before_ && cudaSetDevice(before_) != cudaSuccess) cudaGetLastError();
}

Stream make_stream(int rank) {
    int lowest = 0;
    int highest = 0;  // Numerically the smaller.
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "asking for stream priorities");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, std::min(highest + rank, lowest)),
          "creating a stream");
    return Stream(stream);
}

Event make_event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags), "creating an event");
    return Event(event);
}

void* allocate(std::size_t bytes, Place place) {
    void* memory = nullptr;
    const cudaError_t status =
        place == Place::device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
    if (status == cudaErrorMemoryAllocation && place == Place::device) {
        cudaGetLastError();
        throw gpu_failure(
            "out of GPU memory: {} MB more are needed, and {} MB are free; try a smaller scene or "
            "image, or --backend cpu",
            bytes / 1'000'000, free_gpu_memory(current_device()) / 1'000'000);
    }
    check(status, "allocating memory");
    return memory;
}

void release(void* memory, Place place) noexcept {
    if (place == Place::device) cudaFree(memory);
    if (place == Place::pinned) cudaFreeHost(memory);
}

}  // namespace voxstage::cuda
