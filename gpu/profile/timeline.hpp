#pragma once

#include <utility>
#include <vector>

#include "gpu/cuda/resources.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// An NVTX range, so that Nsight shows each launch under its stage and step. Its payload is the pass.
class NsightRange {
public:
    explicit NsightRange(const StepRecord& step);
    NsightRange(const NsightRange&) = delete;
    NsightRange& operator=(const NsightRange&) = delete;
    ~NsightRange();
};

/// Records a frame's steps on both processors against the profile's clock. Without a profile it does nothing.
class Timeline {
public:
    /// `stream` must be idle.
    void begin(Stage first, FrameProfile* profile, cudaStream_t stream);

    /// Once the device is done: fills in the times of its steps.
    void end();

    double now_ms() const { return profile_ != nullptr ? profile_->now_ms() : 0; }

    /// Times what `launch` puts on `stream`. Returns a handle for record().
    template <class Launch>
    std::size_t on_gpu(StepRecord step, cudaStream_t stream, Launch&& launch) {
        const NsightRange range(step);
        if (profile_ == nullptr) {
            launch();
            return 0;
        }
        cudaEvent_t start = mark_start(stream);
        launch();
        step.where = Where::gpu;
        profile_->steps.push_back(step);
        return spans_.emplace_back(Span{profile_->steps.size() - 1, start, mark(stream), stream}).record;
    }

    /// A step of the CPU's that began at `start_ms` and ends now.
    void on_cpu(StepRecord step, double start_ms);

    /// For what is only known later. Without a profile, a record that nobody reads.
    StepRecord& record(std::size_t handle) { return profile_ != nullptr ? profile_->steps[handle] : unread_; }

private:
    struct Span {
        std::size_t record;
        cudaEvent_t start, end;
        cudaStream_t stream;
    };

    cudaEvent_t mark(cudaStream_t stream);
    cudaEvent_t mark_start(cudaStream_t stream);

    FrameProfile* profile_ = nullptr;
    std::vector<cuda::Event> events_;  // Kept from frame to frame. The first is the anchor.
    std::size_t events_used_ = 0;
    double anchor_ms_ = 0;
    std::vector<Span> spans_;
    StepRecord unread_;
};

}  // namespace voxstage
