#pragma once

#include <cstddef>
#include <memory>

#include <cuda_runtime_api.h>

namespace voxstage::cuda {

/// Throws GpuError, which says what we were `doing`.
void check(cudaError_t status, const char* doing);

/// CUDA runs a thread's work on its current device. While this lives, that is `device`.
class DeviceScope {
public:
    explicit DeviceScope(int device);
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope();

private:
    int device_;
    int before_;
};

int current_device();

struct Release {
    void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
    void operator()(cudaEvent_t event) const noexcept { cudaEventDestroy(event); }
};

using Stream = std::unique_ptr<CUstream_st, Release>;
using Event = std::unique_ptr<CUevent_st, Release>;

/// Rank 0 has the highest priority. Ranks past the device's last priority share it.
Stream make_stream(int rank);
Event make_event(unsigned flags = cudaEventDefault);

enum class Place { device, pinned };

void* allocate(std::size_t bytes, Place place);
void release(void* memory, Place place) noexcept;

/// An array in device memory, or in pinned host memory that kernels can write.
template <class T, Place kPlace = Place::device>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t count) { reserve(count); }

    /// If the buffer has to grow, its contents become zeros, and that waits for the device.
    void reserve(std::size_t count) {
        if (count <= count_) return;
        count_ = 0;
        memory_.reset();
        memory_.reset(static_cast<T*>(allocate(count * sizeof(T), kPlace)));
        check(cudaMemset(memory_.get(), 0, count * sizeof(T)), "clearing a buffer");
        check(cudaStreamSynchronize(nullptr), "clearing a buffer");
        count_ = count;
    }

    T* data() const { return memory_.get(); }
    std::size_t size() const { return count_; }

private:
    struct Free {
        void operator()(T* memory) const noexcept { release(memory, kPlace); }
    };

    std::unique_ptr<T, Free> memory_;
    std::size_t count_ = 0;
};

template <class T>
using PinnedBuffer = Buffer<T, Place::pinned>;

}  // namespace voxstage::cuda
