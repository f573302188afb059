#pragma once

#include "app/viewer/messages.hpp"
#include "app/viewer/render/cpu_worker.hpp"
#include "app/viewer/render/presenter.hpp"

namespace voxstage::viewer {

/// Keeps the presenter's picture up to date from either backend. The GPU renders on this thread, which has
/// the OpenGL context, and the CPU on another.
class FrameSource {
public:
    /// Throws GpuError if the GPU is wanted and not usable. `wake` is called from the CPU's thread.
    FrameSource(std::optional<Where> wanted, Messages& messages, std::function<void()> wake);
    ~FrameSource();

    Where where() const { return where_; }
    /// Stays on the CPU, and says why, if the GPU is not usable.
    void switch_to(Where where);

    /// Of the backend in use.
    const Tracer& tracer() const { return where_ == Where::gpu ? *gpu_ : cpu_.tracer(); }
    const Presenter& presenter() const { return presenter_; }
    /// How the pixels reach OpenGL, and why.
    std::string describe_path() const;

    /// The time from which update() has something to do. The CPU's frames announce themselves.
    double next_work(Request request) const;

    /// Returns the frames that are new; the presenter holds the last. Throws what the CPU backend throws.
    std::vector<FrameReport> update(Request request);

private:
    void start_gpu();
    std::vector<FrameReport> render_on_gpu(const Request& request);
    std::vector<FrameReport> collect_from_cpu();

    Messages& messages_;
    Presenter presenter_;
    CpuWorker cpu_;
    std::optional<Tracer> gpu_;
    Where where_ = Where::cpu;
    int epoch_ = 0;  // Counts the switches, after which the other backend's picture is in the presenter.
    Request submitted_;
    Image cpu_picture_;
    std::string why_no_gpu_;  // Empty unless the GPU has been tried and has failed.
    std::string announced_;
};

}  // namespace voxstage::viewer
