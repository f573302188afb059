#include "app/viewer/render/frame_pacer.hpp"

#include <utility>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kTimingGap = 0.1;       // Between timed frames, since timing a GPU's steps slows it.
constexpr double kRestSeconds = 0.25;    // After this long without a change, the view is at rest.
constexpr double kRefineDelay = 0.05;    // After a preview, the next move is likely on its way.
constexpr double kBurstSeconds = 0.008;  // At rest, samples fill about half of a 60 Hz frame.

}  // namespace

double FramePacer::next_work(const Request& request) const {
    if (request.scene == nullptr || request == failed_) return kNever;
    const bool shown =
        request.shares_film(last_) && request.develop == last_.develop && request.compare == last_.compare;
    if (!shown) return 0;
    if (samples_ < request.samples || request.endless) return refine_from_;
    return request.count_lanes && !counted_ ? changed_at_ + kRestSeconds : kNever;
}

bool FramePacer::is_moving(const Request& request) const {
    return request.scene == last_.scene && request.render != last_.render;
}

void FramePacer::adopt(const Request& request) {
    if (request.scene != last_.scene) {
        last_.scene.reset();
        if (renderer_) {
            renderer_->set_scene(*request.scene);
        } else {
            renderer_.emplace(*request.scene, where_ == Where::gpu ? BackendChoice::gpu : BackendChoice::cpu);
        }
    }
    // The user who changes one of these wants to see its effect on the warps at once.
    if (request.scene != last_.scene || request.engine != last_.engine ||
        request.render.shading != last_.render.shading || request.count_lanes != last_.count_lanes) {
        budget_.allow_now();
    }
    if (!request.shares_film(last_)) {
        samples_ = 0;
        counted_ = false;
        changed_at_ = now();
    }
    last_ = request;
}

RenderSettings FramePacer::preview_of(RenderSettings settings) const {
    if (settings.shading == Shading::path) settings.shading = Shading::lit;
    if (settings.shading == Shading::lit && preview_size_.falls_short(settings.size)) settings.bounces = 0;
    settings.size = preview_size_.of(settings.size);
    return settings;
}

FrameReport FramePacer::render(const Request& request, const Deliver& deliver) {
    failed_.reset();
    const bool on_cpu = where_ == Where::cpu;
    const bool hurried = on_cpu && is_moving(request);
    const bool new_develop = request.develop != last_.develop;
    const bool new_comparison = request.compare && !last_.compare;
    adopt(request);
    const RenderSettings settings = hurried ? preview_of(request.render) : request.render;
    FrameReport report{.request = request, .where = where_, .size = settings.size};
    report.preview = settings != request.render || (hurried && request.develop.denoise);
    if (new_comparison) {
        samples_ = 0;
        Progress silent;
        report.comparison =
            compare_schedules(*renderer_, {{request.render}, every_schedule(request.engine)}, silent);
    }
    renderer_->set_engine(request.engine);
    if (new_develop && samples_ > 0) {
        deliver(*renderer_, request.develop, settings.size, nullptr);
        report.samples = samples_;
        return report;
    }

    // Counting lanes on the CPU is slow enough to be felt, so there it waits until a picture is shown.
    const bool may_count = !on_cpu || samples_ > 0 || (request.time_all && !hurried);
    const bool idle = samples_ >= request.samples && !request.endless;
    const double start = now();
    const bool count = request.count_lanes && may_count && (idle || budget_.allows(start));
    if (count || request.time_all || start - timed_at_ >= kTimingGap) {
        report.profile.emplace().count_lanes = count;
        timed_at_ = start;
    }
    take_frame(report, settings, deliver);
    // Previews are sized by the cost of `lit` frames. One without occlusion rays would make them too large.
    const bool like_a_preview = hurried || (settings.shading == Shading::lit && !request.develop.denoise);
    if (like_a_preview && settings.bounces > 0)
        preview_size_.record(settings.size, report.duration_ms / 1000);
    refine_from_ = hurried ? now() + kRefineDelay : 0;
    if (count) {
        report.single = request.engine.schedule == Schedule::single ? *report.profile : count_single_kernel();
        counted_ = true;
        budget_.spend(now(), now() - start - report.duration_ms / 1000);
    }
    return report;
}

void FramePacer::take_frame(FrameReport& report, const RenderSettings& settings, const Deliver& deliver) {
    // A sample that is cut short spoils the film, so `samples_` is 0 until this one is done.
    const std::uint32_t had = std::exchange(samples_, 0);
    if (had == 0) renderer_->restart();
    if (had > 0 && !last_.time_all && !last_.endless && where_ == Where::gpu) {
        const double end = now() + kBurstSeconds;
        while (renderer_->samples() + 1 < last_.samples && now() < end) renderer_->add_sample(settings);
    }

    FrameProfile stopwatch;
    FrameProfile* profile = report.profile ? &*report.profile : nullptr;
    if (profile != nullptr) profile->start = stopwatch.start;
    if (renderer_->samples() < last_.samples) {
        renderer_->add_sample(settings, profile);
    } else {
        renderer_->replay_sample(profile);
    }
    DevelopSettings develop = last_.develop;
    develop.denoise &= !report.preview;
    deliver(*renderer_, develop, settings.size, profile);
    report.duration_ms = (profile != nullptr ? *profile : stopwatch).now_ms();
    report.samples = renderer_->samples();
    samples_ = report.preview ? 0 : report.samples;
}

FrameProfile FramePacer::count_single_kernel() {
    renderer_->set_engine({.schedule = Schedule::single, .block_size = last_.engine.block_size});
    FrameProfile profile{.count_lanes = true};
    renderer_->replay_sample(&profile);
    return profile;
}

}  // namespace voxstage::viewer
