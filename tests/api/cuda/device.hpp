#pragma once

#include <future>

#include <cuda_runtime_api.h>

#include "tests/api/judge.hpp"

// What a user who has a CUDA runtime of their own brings along.
namespace voxstage::test {

inline void must(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(std::size_t count) : count_(count) {
        void* memory = nullptr;
        must(cudaMalloc(&memory, count * sizeof(T)));
        memory_.reset(memory);
    }

    /// It holds `host` when this returns.
    explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.size()) {
        copy(host.data(), nullptr);
        must(cudaStreamSynchronize(nullptr));
    }

    T* data() const { return span().data(); }
    std::span<T> span() const { return {static_cast<T*>(memory_.get()), count_}; }

    void fill(int byte, cudaStream_t stream) const {
        must(cudaMemsetAsync(memory_.get(), byte, span().size_bytes(), stream));
    }
    void copy(const T* from, cudaStream_t stream) const {
        must(cudaMemcpyAsync(memory_.get(), from, span().size_bytes(), cudaMemcpyDefault, stream));
    }

    std::vector<T> read(cudaStream_t stream = nullptr) const {
        std::vector<T> host(count_);
        must(cudaMemcpyAsync(host.data(), memory_.get(), span().size_bytes(), cudaMemcpyDefault, stream));
        must(cudaStreamSynchronize(stream));
        return host;
    }

private:
    std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
    std::size_t count_;
};

using OwnStream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

inline OwnStream make_stream() {
    cudaStream_t stream = nullptr;
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {stream, cudaStreamDestroy};
}

/// Holds up a stream until it is opened, or its patience ends.
struct Gate {
    std::chrono::milliseconds patience;
    std::promise<void> opener{};
    std::future<void> opened = opener.get_future();
    std::atomic<bool> passed = false;

    void close(cudaStream_t stream) {
        const auto hold = [](void* self) {
            auto& gate = *static_cast<Gate*>(self);
            gate.opened.wait_for(gate.patience);
            gate.passed = true;
        };
        must(cudaLaunchHostFunc(stream, hold, this));
    }
};

}  // namespace voxstage::test
