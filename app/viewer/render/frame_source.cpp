#include "app/viewer/render/frame_source.hpp"

#include "app/viewer/clock.hpp"
#include "cpu/cpu_backend.hpp"

namespace voxstage::viewer {
namespace {

void record_present(FrameProfile& profile, double start_ms, double duration_ms, glm::ivec2 size) {
    const auto pixels = static_cast<std::uint64_t>(size.x) * size.y;
    profile.steps.push_back({.stage = {StageKind::film},
                             .step = Step::present,
                             .where = Where::cpu,
                             .start_ms = start_ms,
                             .duration_ms = duration_ms,
                             .rays_in = pixels,
                             .rays_out = pixels});
}

}  // namespace

FrameSource::FrameSource(std::optional<Where> wanted, Messages& messages, std::function<void()> wake)
    : messages_(messages), cpu_(make_cpu_backend(), std::move(wake)) {
    if (wanted == Where::cpu) return;
    try {
        start_gpu();
    } catch (const GpuError& error) {
        if (wanted) throw gpu_failure("--backend gpu: no usable GPU: {}", error.what());
        why_no_gpu_ = error.what();
    }
}

FrameSource::~FrameSource() {
    presenter_.release_gpu();  // While the backend is there.
}

void FrameSource::start_gpu() {
    if (!gpu_) gpu_.emplace(make_gpu_backend());
    where_ = Where::gpu;
    why_no_gpu_.clear();
}

void FrameSource::switch_to(Where where) {
    if (where == where_) return;
    try {
        if (where == Where::gpu) start_gpu();
        where_ = where;
        ++epoch_;
    } catch (const GpuError& error) {
        why_no_gpu_ = error.what();
        messages_.problem(fmt::format("staying on the CPU: {}", error.what()));
    }
}

std::string FrameSource::describe_path() const {
    if (where_ == Where::cpu) {
        return why_no_gpu_.empty() ? "running on the CPU, as asked" : "running on the CPU: " + why_no_gpu_;
    }
    const std::optional<std::string>& why = presenter_.why_copying();
    return why ? "running on the GPU, copying through the host: " + *why
               : "running on the GPU, through interop: CUDA writes straight into an OpenGL buffer";
}

double FrameSource::next_work(Request request) const {
    request.epoch = epoch_;
    if (where_ == Where::gpu) return gpu_->next_work(request);
    return request == submitted_ ? kNever : 0;
}

std::vector<FrameReport> FrameSource::update(Request request) {
    request.epoch = epoch_;
    submitted_ = where_ == Where::cpu ? request : Request{};
    cpu_.submit(submitted_);
    std::vector<FrameReport> reports = where_ == Where::cpu ? collect_from_cpu() : render_on_gpu(request);
    if (!reports.empty() && announced_ != describe_path()) messages_.note(announced_ = describe_path());
    return reports;
}

std::vector<FrameReport> FrameSource::render_on_gpu(const Request& request) {
    if (gpu_->next_work(request) > now()) return {};
    try {
        return {gpu_->render(request, [&](Accumulator& accumulator, const DevelopSettings& develop,
                                          glm::ivec2 size, FrameProfile* profile) {
            const double start_ms = profile != nullptr ? profile->now_ms() : 0;
            presenter_.develop_on_gpu(accumulator, develop, size, profile);
            if (profile != nullptr) record_present(*profile, start_ms, profile->now_ms() - start_ms, size);
        })};
    } catch (const Error& error) {
        presenter_.release_gpu();
        gpu_.reset();
        switch_to(Where::cpu);
        why_no_gpu_ = error.what();
        messages_.problem(fmt::format("the GPU failed, so the CPU takes over: {}", error.what()));
        return {};
    }
}

std::vector<FrameReport> FrameSource::collect_from_cpu() {
    std::vector<FrameReport> reports = cpu_.collect(cpu_picture_);
    std::erase_if(reports, [&](const FrameReport& report) { return report.request.epoch != epoch_; });
    if (reports.empty()) return reports;

    const double start = now();
    presenter_.upload(cpu_picture_);
    if (std::optional<FrameProfile>& profile = reports.back().profile) {
        // The picture may have waited for this thread, which is no part of making it.
        record_present(*profile, reports.back().duration_ms, (now() - start) * 1000, cpu_picture_.size);
    }
    return reports;
}

}  // namespace voxstage::viewer
