#pragma once

#include "app/viewer/render/cpu_worker.hpp"
#include "app/viewer/render/presenter.hpp"
#include "app/viewer/ui/messages.hpp"

namespace voxstage::viewer {

/// Keeps the presenter's picture up to date from either backend. The GPU renders on this thread, which has
/// the OpenGL context, and the CPU on another.
class FrameSource {
public:
    /// Throws GpuError if the GPU is wanted and not usable. `wake` is called from the CPU's thread.
    FrameSource(BackendChoice choice, Messages& messages, std::function<void()> wake);

    const BackendInfo& backend() const { return backend_; }
    Where where() const { return backend_.where; }
    /// Throws GpuError, and stays as it is, if the GPU is chosen and not usable.
    void choose_backend(BackendChoice choice);

    const Presenter& presenter() const { return presenter_; }
    /// How the pixels reach OpenGL, and why.
    std::string describe_path() const;

    /// The time from which update() has something to do. The CPU's frames announce themselves.
    double next_work(Request request) const;

    /// Returns the frames that are new; the presenter holds the last. If the GPU fails, the CPU takes
    /// over; any other error is thrown.
    std::vector<FrameReport> update(Request request);

private:
    std::vector<FrameReport> render_on_gpu(const Request& request);
    std::vector<FrameReport> collect_from_cpu();

    Messages& messages_;
    CpuWorker cpu_;
    FramePacer gpu_{Where::gpu};
    Presenter presenter_;  // After `gpu_`, so that it lets go of CUDA first.
    BackendInfo backend_;
    int epoch_ = 0;  // Rises with each change of backend, which makes the new one start its picture afresh.
    Request submitted_;
    Image cpu_picture_;
    std::string why_cpu_;  // What describe_path() says on the CPU.
    std::string announced_;
};

}  // namespace voxstage::viewer
