#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "app/viewer/render/frame_pacer.hpp"
#include "app/viewer/render/image.hpp"

namespace voxstage::viewer {

/// Runs a FramePacer on a thread of its own, so that the window stays responsive however long a sample takes.
/// The thread sleeps when the picture is finished.
class CpuWorker {
public:
    /// `on_frame` is called on the worker's thread whenever there is something to collect.
    explicit CpuWorker(std::function<void()> on_frame);
    ~CpuWorker();

    /// Abandons any refinement that `request` makes useless. Without a scene, the worker rests.
    void submit(const Request& request);

    /// The frames finished since the last call. If there are any, `picture` becomes the last one's.
    /// Rethrows what a frame threw.
    std::vector<FrameReport> collect(Image& picture);

private:
    void work();
    /// Returns false to end the thread.
    bool wait_for_work(std::unique_lock<std::mutex>& lock);

    FramePacer pacer_{Where::cpu};
    std::function<void()> on_frame_;
    std::atomic<bool> abandon_ = false;

    std::mutex mutex_;  // For all that follows.
    std::condition_variable changed_;
    Request request_;
    bool may_abandon_ = false;
    bool closing_ = false;
    std::exception_ptr error_;
    std::vector<FrameReport> reports_;
    Image picture_;

    std::thread thread_;
};

}  // namespace voxstage::viewer
