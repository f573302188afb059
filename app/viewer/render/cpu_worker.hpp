#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "app/viewer/render/image.hpp"
#include "app/viewer/render/tracer.hpp"

namespace voxstage::viewer {

/// Runs a Tracer on a thread of its own, so that the window stays responsive however long a sample takes.
/// The thread sleeps when the picture is finished.
class CpuWorker {
public:
    /// `on_frame` is called on the worker's thread whenever there is something to collect.
    CpuWorker(std::unique_ptr<Backend> backend, std::function<void()> on_frame);
    ~CpuWorker();

    /// Only for asking what it is.
    const Tracer& tracer() const { return tracer_; }

    /// Abandons any refinement that `request` makes useless. Without a scene, the worker rests.
    void submit(const Request& request);

    /// The frames finished since the last call. If there are any, `picture` becomes the last one's.
    /// Rethrows what a frame threw.
    std::vector<FrameReport> collect(Image& picture);

private:
    void work();
    /// Returns false to end the thread.
    bool wait_for_work(std::unique_lock<std::mutex>& lock);

    Tracer tracer_;
    std::function<void()> on_frame_;
    std::atomic<bool> abandon_ = false;

    std::mutex mutex_;  // For all that follows.
    std::condition_variable changed_;
    Request request_;
    bool may_abandon_ = false;
    bool closing_ = false;
    bool failed_ = false;  // With this request, which is not tried again.
    std::exception_ptr error_;
    std::vector<FrameReport> reports_;
    Image picture_;

    std::thread thread_;
};

}  // namespace voxstage::viewer
