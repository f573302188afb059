#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "app/viewer/render/frame_pacer.hpp"
#include "app/viewer/render/picture_buffer.hpp"

namespace voxstage::viewer {

/// Runs a FramePacer on a thread of its own. The window stays responsive however long a sample takes, and
/// the next frame is traced while the last is presented. Requests and pictures do not queue: a frame starts
/// from the latest request, and the window gets the latest picture.
class RenderThread {
public:
    struct Finished {
        std::vector<FrameReport> reports{};
        PictureBuffer* picture = nullptr;  // The last report's. It is the caller's until lent again.
    };

    /// `on_frame` is called on the render thread whenever there is something to collect.
    explicit RenderThread(std::function<void()> on_frame);
    ~RenderThread();

    /// Abandons any refinement that `request` makes useless. Without a scene, the thread rests.
    void submit(const Request& request);

    /// A frame starts only when there is a buffer that suits its request. `picture` must outlive this.
    void lend(PictureBuffer& picture);
    /// Gives back the unused buffers that do not suit the latest request.
    std::vector<PictureBuffer*> take_unsuitable();

    /// The frames finished since the last call. Rethrows what a frame threw.
    Finished collect();

private:
    void work();
    /// Returns the next frame's buffer, or null to end the thread.
    PictureBuffer* wait_for_work(std::unique_lock<std::mutex>& lock);
    void publish(std::unique_lock<std::mutex>& lock, FrameReport report, PictureBuffer& picture);

    FramePacer pacer_;
    std::function<void()> on_frame_;
    std::atomic<bool> abandon_ = false;

    std::mutex mutex_;  // For all that follows.
    std::condition_variable changed_;
    Request request_;
    bool may_abandon_ = false;
    bool closing_ = false;
    std::exception_ptr error_;
    std::vector<PictureBuffer*> unused_;  // The longest unused comes first: OpenGL is surely done with it.
    Finished finished_;

    std::thread thread_;
};

}  // namespace voxstage::viewer
