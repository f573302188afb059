#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "svo/render/backend.hpp"

namespace voxstage {

/// What one call of a RayCaster needs to itself.
struct Worker {
    /// An array on its way between host memory and the backend's. On the CPU both are the same.
    struct Staged {
        Memory host;
        Memory there;
        std::size_t bytes = 0;
    };

    std::unique_ptr<Backend> backend;
    std::optional<CudaStream> last_stream{};
    Staged rays{};
    Staged results{};
};

/// Lends each call a worker, and makes more as more calls overlap.
class WorkerPool {
public:
    /// Gives its worker back when it goes.
    using Loan = std::unique_ptr<Worker, std::function<void(Worker*)>>;

    WorkerPool(BackendChoice choice, Engine engine);

    Where where() const { return where_; }

    /// A worker that will not keep a call on `stream` waiting for another stream's work.
    Loan borrow(std::optional<CudaStream> stream = {});

private:
    std::unique_ptr<Worker> take_idle(std::optional<CudaStream> stream);

    Engine engine_;
    Where where_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Worker>> idle_;  // The last was used last, and its plans are the freshest.
};

}  // namespace voxstage
