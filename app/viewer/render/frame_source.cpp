#include "app/viewer/render/frame_source.hpp"

#include <utility>

#include "app/viewer/window/clock.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage::viewer {
namespace {

void record_present(FrameProfile& profile, double start_ms, double duration_ms, glm::ivec2 size) {
    const std::uint64_t pixels = pixel_count(size);
    profile.steps.push_back({.stage = {StageKind::film},
                             .step = Step::present,
                             .where = Where::cpu,
                             .start_ms = start_ms,
                             .duration_ms = duration_ms,
                             .rays_in = pixels,
                             .rays_out = pixels});
}

/// Takes find_backend()'s warning that there is no GPU.
struct WhyCpu final : Progress {
    void warn(std::string_view message) override { text = message; }
    std::string text = "running on the CPU, as asked";
};

}  // namespace

FrameSource::FrameSource(BackendChoice choice, int device, Messages& messages, std::function<void()> wake)
    : messages_(messages), device_(device), thread_(std::move(wake)) {
    with_context(choice == BackendChoice::gpu ? "--backend gpu" : "choosing the backend",
                 [&] { choose_backend(choice); });
    for (PictureBuffer& picture : ring_.pictures()) thread_.lend(picture);
}

void FrameSource::choose_backend(BackendChoice choice) {
    WhyCpu why;
    backend_ = find_backend(choice, Engine{.device = device_}, &why);
    why_cpu_ = why.text;
    ++epoch_;
}

std::string FrameSource::describe_path() const {
    if (where() == Where::cpu) return why_cpu_;
    const std::optional<std::string>& why = ring_.why_copying();
    return why ? "running on the GPU, copying through the host: " + *why
               : "running on the GPU, through interop: CUDA writes straight into an OpenGL buffer";
}

Request FrameSource::addressed(Request request) const {
    request.where = where();
    request.epoch = epoch_;
    return request;
}

void FrameSource::pause() {
    submitted_ = {};
    thread_.submit(submitted_);
}

std::vector<FrameReport> FrameSource::update(Request request) {
    submitted_ = addressed(std::move(request));
    thread_.submit(submitted_);
    lend_buffers();
    std::vector<FrameReport> reports;
    try {
        reports = collect();
    } catch (const GpuError& error) {
        if (where() == Where::cpu) return {};  // From a frame that began before the CPU took over.
        choose_backend(BackendChoice::cpu);
        why_cpu_ = fmt::format("running on the CPU: {}", error.what());
        messages_.problem(fmt::format("the GPU failed, so the CPU takes over: {}", error.what()));
    }
    if (!reports.empty() && announced_ != describe_path()) {
        announced_ = describe_path();
        messages_.note(announced_);
    }
    return reports;
}

void FrameSource::lend_buffers() {
    std::vector<PictureBuffer*> pictures = thread_.take_unsuitable();
    if (shown_ != nullptr) pictures.push_back(std::exchange(shown_, nullptr));
    for (PictureBuffer* picture : pictures) {
        ring_.prepare(*picture, submitted_);
        thread_.lend(*picture);
    }
}

std::vector<FrameReport> FrameSource::collect() {
    RenderThread::Finished finished = thread_.collect();
    shown_ = finished.picture;
    std::vector<FrameReport> reports = std::move(finished.reports);
    std::erase_if(reports, [&](const FrameReport& report) { return report.request.epoch != epoch_; });
    if (reports.empty()) return reports;

    const double start = now();
    if (shown_->mapped.empty()) {
        presenter_.upload(shown_->image);
    } else {
        presenter_.copy_from(ring_.unmap(*shown_), shown_->image.size);
    }
    if (std::optional<FrameProfile>& profile = reports.back().profile) {
        // It starts where the frame ended, leaving out the time that the picture waited for this thread.
        record_present(*profile, reports.back().duration_ms, (now() - start) * 1000, shown_->image.size);
    }
    return reports;
}

}  // namespace voxstage::viewer
