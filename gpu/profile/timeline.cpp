#include "gpu/profile/timeline.hpp"

#include <algorithm>
#include <string>

#include <nvtx3/nvToolsExt.h>

namespace voxstage {

NsightRange::NsightRange(const StepRecord& step) {
    nvtxRangePushA(std::string(name(step.stage.kind)).c_str());
    const std::string step_name(name(step.step));
    nvtxEventAttributes_t inner{};
    inner.version = NVTX_VERSION;
    inner.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    inner.category = step.slice;
    inner.payloadType = NVTX_PAYLOAD_TYPE_INT32;
    inner.payload.iValue = step.pass;
    inner.messageType = NVTX_MESSAGE_TYPE_ASCII;
    inner.message.ascii = step_name.c_str();
    nvtxRangePushEx(&inner);
}

NsightRange::~NsightRange() {
    nvtxRangePop();
    nvtxRangePop();
}

void Timeline::begin(Stage first, FrameProfile* profile, cudaStream_t stream) {
    profile_ = profile;
    events_used_ = 0;
    spans_.clear();
    if (profile == nullptr) return;
    // The two clocks meet at an event that the CPU watches happen. In the viewer that takes a while, as the
    // GPU switches over from OpenGL.
    const double ready_ms = profile->wall_ms();
    cuda::check(cudaEventSynchronize(mark(stream)), "starting the clock");
    anchor_ms_ = profile->now_ms();
    on_cpu({.stage = first, .step = first.kind == StageKind::film ? Step::present : Step::generate},
           ready_ms);
}

void Timeline::end() {
    const auto ms_after_anchor = [&](cudaEvent_t event) {
        float ms = 0;
        cuda::check(cudaEventElapsedTime(&ms, events_[0].get(), event), "reading the clock");
        return static_cast<double>(ms);
    };
    const auto stopped = std::chrono::steady_clock::now();
    for (const Span& span : spans_) {
        StepRecord& step = profile_->steps[span.record];
        step.start_ms = anchor_ms_ + ms_after_anchor(span.start);
        step.duration_ms = anchor_ms_ + ms_after_anchor(span.end) - step.start_ms;
    }
    if (profile_ != nullptr) profile_->start += std::chrono::steady_clock::now() - stopped;
    profile_ = nullptr;
}

void Timeline::on_cpu(StepRecord step, double start_ms) {
    if (profile_ == nullptr) return;
    step.where = Where::cpu;
    step.start_ms = start_ms;
    step.duration_ms = profile_->now_ms() - start_ms;
    profile_->steps.push_back(step);
}

cudaEvent_t Timeline::mark_start(cudaStream_t stream) {
    // An event costs the GPU two microseconds. A step that queues behind another starts when that one ends.
    const auto before =
        std::find_if(spans_.rbegin(), spans_.rend(), [&](const Span& span) { return span.stream == stream; });
    const bool queues = before != spans_.rend() && cudaEventQuery(before->end) == cudaErrorNotReady;
    return queues ? before->end : mark(stream);
}

cudaEvent_t Timeline::mark(cudaStream_t stream) {
    if (events_used_ == events_.size()) events_.push_back(cuda::make_event());
    cudaEvent_t event = events_[events_used_++].get();
    cuda::check(cudaEventRecord(event, stream), "marking a step");
    return event;
}

}  // namespace voxstage
