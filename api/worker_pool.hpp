#pragma once

#include <bit>
#include <functional>
#include <mutex>
#include <vector>

#include "svo/render/backend.hpp"

namespace voxstage {

/// An array on its way between host memory and a backend's. On the CPU both are the same.
template <class T>
struct Transfer {
    std::span<T> host;
    T* there;
};

/// Memory for such an array. It only grows.
class TransferBuffer {
public:
    template <class T>
    Transfer<T> reserve(Backend& backend, std::size_t count, bool copies) {
        if (const std::size_t needed = std::bit_ceil(count * sizeof(T)); needed > bytes_) {
            *this = {};
            host_ = backend.allocate_for_copies(needed);
            there_ = copies ? backend.allocate(needed) : host_;
            bytes_ = needed;
        }
        return {{static_cast<T*>(host_.get()), count}, static_cast<T*>(there_.get())};
    }

private:
    Memory host_;
    Memory there_;
    std::size_t bytes_ = 0;
};

/// What one call of a RayCaster needs to itself.
struct Worker {
    std::unique_ptr<Backend> backend;
    std::optional<CudaStream> last_stream{};
    TransferBuffer rays{};
    TransferBuffer results{};
};

/// Lends each call a worker, and makes more as more calls overlap.
class WorkerPool {
public:
    /// Gives its worker back when it goes.
    using Loan = std::unique_ptr<Worker, std::function<void(Worker*)>>;

    WorkerPool(BackendChoice choice, Engine engine);

    const BackendInfo& info() const { return info_; }
    Where where() const { return info_.where; }

    /// A worker that will not keep a call on `stream` waiting for another stream's work.
    Loan borrow(std::optional<CudaStream> stream = {});

private:
    std::unique_ptr<Worker> take_idle(std::optional<CudaStream> stream);

    Engine engine_;
    BackendInfo info_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Worker>> idle_;  // The last was used last, and its plans are the freshest.
};

}  // namespace voxstage
