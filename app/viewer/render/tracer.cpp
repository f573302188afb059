#include "app/viewer/render/tracer.hpp"

#include "app/viewer/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kTimingGap = 0.1;       // Timing a GPU's steps is not free either.
constexpr double kRestSeconds = 0.25;    // A shorter pause is a hand on the mouse.
constexpr double kRefineDelay = 0.05;    // After a preview, the next move is likely on its way.
constexpr double kBurstSeconds = 0.008;  // At rest, samples fill about half of a 60 Hz frame.

}  // namespace

Tracer::Tracer(std::unique_ptr<Backend> backend) : backend_(std::move(backend)), info_(backend_->info()) {}

double Tracer::next_work(const Request& request) const {
    if (request.scene == nullptr) return kNever;
    const bool shown =
        request.shares_film(last_) && request.develop == last_.develop && request.compare == last_.compare;
    if (!shown) return 0;
    if (samples_ < request.samples || request.endless) return refine_from_;
    return request.count_lanes && !counted_ ? changed_at_ + kRestSeconds : kNever;
}

bool Tracer::is_moving(const Request& request) const {
    return request.scene == last_.scene && request.render != last_.render;
}

void Tracer::adopt(const Request& request) {
    if (request.scene != last_.scene) {
        last_.scene.reset();
        accumulator_.reset();  // First, so that two scenes need not fit at once.
        accumulator_.emplace(*backend_, request.scene);
    }
    // Whoever changes one of these is waiting to see what it does to the warps.
    if (request.scene != last_.scene || request.engine != last_.engine ||
        request.render.shading != last_.render.shading || request.count_lanes != last_.count_lanes) {
        budget_.allow_now();
    }
    if (request.engine != last_.engine) configured_ = false;
    if (!request.shares_film(last_)) {
        samples_ = 0;
        counted_ = false;
        changed_at_ = now();
    }
    last_ = request;
}

RenderSettings Tracer::preview_of(RenderSettings settings) const {
    if (settings.shading == Shading::path) settings.shading = Shading::lit;
    if (settings.shading == Shading::lit && preview_size_.falls_short(settings.size)) settings.bounces = 0;
    settings.size = preview_size_.of(settings.size);
    return settings;
}

FrameReport Tracer::render(const Request& request, const Deliver& deliver) {
    const bool on_cpu = info_.where == Where::cpu;
    const bool hurried = on_cpu && is_moving(request);
    const bool new_develop = request.develop != last_.develop;
    const bool new_comparison = request.compare && !last_.compare;
    adopt(request);
    const RenderSettings settings = hurried ? preview_of(request.render) : request.render;
    FrameReport report{.request = request, .where = info_.where, .size = settings.size};
    report.preview = settings != request.render || (hurried && request.develop.denoise);
    if (new_comparison) report.comparison = compare();
    if (!std::exchange(configured_, true)) backend_->configure(request.engine);
    if (new_develop && samples_ > 0) {
        deliver(*accumulator_, request.develop, settings.size, nullptr);
        report.samples = samples_;
        return report;
    }

    // The CPU's model is slow enough to be felt, so the picture comes first.
    const bool can_wait = !on_cpu || samples_ > 0 || (request.time_all && !hurried);
    const bool idle = samples_ >= request.samples && !request.endless;
    const double start = now();
    const bool count = request.count_lanes && can_wait && (idle || budget_.allows(start));
    if (count || request.time_all || start - timed_at_ >= kTimingGap) {
        report.profile.emplace().count_lanes = count;
        timed_at_ = start;
    }
    take_frame(report, settings, deliver);
    // A draft says nothing of what `lit` would cost, so a flight stays with drafts until it rests.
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

void Tracer::take_frame(FrameReport& report, const RenderSettings& settings, const Deliver& deliver) {
    // A sample that is cut short spoils the film, so `samples_` is 0 until this one is done.
    const std::uint32_t had = std::exchange(samples_, 0);
    if (had == 0) accumulator_->restart();
    const auto wants_more = [&](std::uint32_t spare) {
        return accumulator_->samples() + spare < last_.samples;
    };
    if (had > 0 && !last_.time_all && !last_.endless && info_.where == Where::gpu) {
        for (const double end = now() + kBurstSeconds; wants_more(1) && now() < end;) {
            accumulator_->add_sample(settings);
        }
    }

    FrameProfile stopwatch;
    FrameProfile* profile = report.profile ? &*report.profile : nullptr;
    if (profile != nullptr) profile->start = stopwatch.start;
    wants_more(0) ? accumulator_->add_sample(settings, profile) : accumulator_->replay(profile);
    DevelopSettings develop = last_.develop;
    develop.denoise &= !report.preview;
    deliver(*accumulator_, develop, settings.size, profile);
    report.duration_ms = (profile != nullptr ? *profile : stopwatch).now_ms();
    report.samples = accumulator_->samples();
    samples_ = report.preview ? 0 : report.samples;
}

FrameProfile Tracer::count_single_kernel() {
    configured_ = false;
    backend_->configure({.schedule = Schedule::single, .block_size = last_.engine.block_size});
    FrameProfile profile{.count_lanes = true};
    accumulator_->replay(&profile);
    return profile;
}

Comparison Tracer::compare() {
    configured_ = false;
    samples_ = 0;
    Progress silent;
    return compare_schedules(*backend_, *accumulator_,
                             {.views = {last_.render}, .engines = every_schedule(last_.engine)}, silent);
}

}  // namespace voxstage::viewer
