#include "app/viewer/render/frame_source.hpp"

#include "app/viewer/window/clock.hpp"
#include "svo/util/error_context.hpp"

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

/// Takes find_backend()'s warning that there is no GPU.
struct WhyCpu final : Progress {
    void warn(std::string_view message) override { text = message; }
    std::string text = "running on the CPU, as asked";
};

}  // namespace

FrameSource::FrameSource(BackendChoice choice, Messages& messages, std::function<void()> wake)
    : messages_(messages), cpu_(std::move(wake)) {
    with_context("--backend gpu", [&] { choose_backend(choice); });
}

void FrameSource::choose_backend(BackendChoice choice) {
    WhyCpu why;
    backend_ = find_backend(choice, &why);
    why_cpu_ = why.text;
    ++epoch_;
}

std::string FrameSource::describe_path() const {
    if (where() == Where::cpu) return why_cpu_;
    const std::optional<std::string>& why = presenter_.why_copying();
    return why ? "running on the GPU, copying through the host: " + *why
               : "running on the GPU, through interop: CUDA writes straight into an OpenGL buffer";
}

double FrameSource::next_work(Request request) const {
    request.epoch = epoch_;
    if (where() == Where::gpu) return gpu_.next_work(request);
    return request == submitted_ ? kNever : 0;
}

std::vector<FrameReport> FrameSource::update(Request request) {
    request.epoch = epoch_;
    submitted_ = where() == Where::cpu ? request : Request{};
    cpu_.submit(submitted_);
    std::vector<FrameReport> reports = where() == Where::cpu ? collect_from_cpu() : render_on_gpu(request);
    if (!reports.empty() && announced_ != describe_path()) {
        announced_ = describe_path();
        messages_.note(announced_);
    }
    return reports;
}

std::vector<FrameReport> FrameSource::render_on_gpu(const Request& request) {
    if (gpu_.next_work(request) > now()) return {};
    try {
        return {gpu_.render(request, [&](Renderer& renderer, const DevelopSettings& develop, glm::ivec2 size,
                                         FrameProfile* profile) {
            const double start_ms = profile != nullptr ? profile->now_ms() : 0;
            presenter_.develop_on_gpu(renderer, develop, size, profile);
            if (profile != nullptr) record_present(*profile, start_ms, profile->now_ms() - start_ms, size);
        })};
    } catch (const GpuError& error) {
        presenter_.release_gpu();
        gpu_ = FramePacer(Where::gpu);  // Frees what it held on the GPU.
        choose_backend(BackendChoice::cpu);
        why_cpu_ = fmt::format("running on the CPU: {}", error.what());
        messages_.problem(fmt::format("the GPU failed, so the CPU takes over: {}", error.what()));
        return {};
    } catch (...) {
        gpu_.give_up(request);
        throw;
    }
}

std::vector<FrameReport> FrameSource::collect_from_cpu() {
    std::vector<FrameReport> reports = cpu_.collect(cpu_picture_);
    std::erase_if(reports, [&](const FrameReport& report) { return report.request.epoch != epoch_; });
    if (reports.empty()) return reports;

    const double start = now();
    presenter_.upload(cpu_picture_);
    if (std::optional<FrameProfile>& profile = reports.back().profile) {
        // It starts where the frame ended, leaving out the time that the picture waited for this thread.
        record_present(*profile, reports.back().duration_ms, (now() - start) * 1000, cpu_picture_.size);
    }
    return reports;
}

}  // namespace voxstage::viewer
