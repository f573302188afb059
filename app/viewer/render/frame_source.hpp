#pragma once

#include "app/viewer/render/pixel_ring.hpp"
#include "app/viewer/render/presenter.hpp"
#include "app/viewer/render/render_thread.hpp"
#include "app/viewer/ui/messages.hpp"

namespace voxstage::viewer {

/// Keeps the presenter's picture up to date from either backend. It runs on the thread that has the OpenGL
/// context, and passes the ring's buffers to the render thread and back.
class FrameSource {
public:
    /// Throws GpuError if the GPU is wanted and not usable. `wake` is called from the render thread.
    FrameSource(BackendChoice choice, int device, Messages& messages, std::function<void()> wake);

    const BackendInfo& backend() const { return backend_; }
    Where where() const { return backend_.where; }
    /// Throws GpuError, and stays as it is, if the GPU is chosen and not usable.
    void choose_backend(BackendChoice choice);

    const Presenter& presenter() const { return presenter_; }
    /// Whether the GPU's pictures pass through the host.
    bool is_copying() const { return where() == Where::gpu && ring_.why_copying(); }
    /// How the pixels reach OpenGL, and why.
    std::string describe_path() const;

    /// Whether update() has had this request. Frames announce themselves.
    bool has_seen(Request request) const { return addressed(std::move(request)) == submitted_; }

    /// Returns the frames that are new; the presenter holds the last. If the GPU fails, the CPU takes
    /// over; any other error is thrown.
    std::vector<FrameReport> update(Request request);
    /// Renders nothing until the next update().
    void pause();

private:
    Request addressed(Request request) const;
    void lend_buffers();
    std::vector<FrameReport> collect();

    Messages& messages_;
    int device_;
    Presenter presenter_;
    PixelRing ring_;
    RenderThread thread_;  // After `ring_`, so that it stops writing first.
    BackendInfo backend_;
    int epoch_ = 0;  // Rises with each change of backend, which makes the new one start its picture afresh.
    Request submitted_;
    PictureBuffer* shown_ = nullptr;  // Kept until the next update, by when OpenGL has had time to read it.
    std::string why_cpu_;             // What describe_path() says on the CPU.
    std::string announced_;
};

}  // namespace voxstage::viewer
