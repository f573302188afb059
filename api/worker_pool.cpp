#include "api/worker_pool.hpp"

#include <algorithm>

#include "api/backends.hpp"

namespace voxstage {

WorkerPool::WorkerPool(BackendChoice choice, Engine engine) : engine_(std::move(engine)) {
    idle_.push_back(std::make_unique<Worker>(Worker{make_backend(choice, engine_)}));
    info_ = idle_.front()->backend->info();
}

std::unique_ptr<Worker> WorkerPool::take_idle(std::optional<CudaStream> stream) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(), [&](const auto& worker) {
        return worker->last_stream == stream || !worker->backend->is_running();
    });
    if (found == idle_.rend()) return nullptr;
    std::unique_ptr<Worker> worker = std::move(*found);
    idle_.erase(std::next(found).base());
    return worker;
}

WorkerPool::Loan WorkerPool::borrow(std::optional<CudaStream> stream) {
    std::unique_ptr<Worker> worker = take_idle(stream);
    if (worker == nullptr) {
        const BackendChoice same = where() == Where::gpu ? BackendChoice::gpu : BackendChoice::cpu;
        worker = std::make_unique<Worker>(Worker{make_backend(same, engine_)});
    }
    worker->last_stream = stream;
    const auto give_back = [this](Worker* lent) {
        const std::lock_guard lock(mutex_);
        idle_.emplace_back(lent);
    };
    return {worker.release(), give_back};
}

}  // namespace voxstage
