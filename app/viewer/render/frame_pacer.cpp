#include "app/viewer/render/frame_pacer.hpp"

#include <utility>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

constexpr double kRestSeconds = 0.25;  // After this long without a change, the view is at rest.
constexpr double kRefineDelay = 0.05;  // After a preview, the next move is likely on its way.
constexpr double kSettleSeconds =
    0.1;                           // Then a flight's last film makes way for the one that `render` makes.
constexpr int kComparedCalls = 7;  // For each schedule. The picture stands still meanwhile.
/// About what a step's events cost the GPU. Reading them afterwards is measured.
constexpr double kSecondsPerTimedStep = 3e-6;

}  // namespace

double FramePacer::next_work(const Request& request) const {
    if (request.scene == nullptr || request == failed_) return kNever;
    const bool shown =
        request.shares_film(last_) && request.develop == last_.develop && request.compare == last_.compare;
    if (!shown) return 0;
    if (flight_frame_ != 0 && samples_ >= request.samples) return changed_at_ + kSettleSeconds;
    if (samples_ < request.samples || request.endless) return refine_from_;
    return request.count_lanes && !counted_ ? changed_at_ + kRestSeconds : kNever;
}

bool FramePacer::is_moving(const Request& request) const {
    if (last_.scene == nullptr || request.document != last_.document) return false;
    return request.scene != last_.scene || request.render != last_.render;
}

void FramePacer::adopt(const Request& request) {
    if (request.epoch != last_.epoch) {
        renderer_.reset();
        last_.scene.reset();
    }
    // An edit or another frame costs about what the last did, so the budgets hold.
    const bool new_document = last_.scene == nullptr || request.document != last_.document;
    if (request.scene != last_.scene) {
        last_.scene.reset();
        if (renderer_) {
            renderer_->set_scene(*request.scene);
        } else {
            const BackendChoice backend =
                request.where == Where::gpu ? BackendChoice::gpu : BackendChoice::cpu;
            renderer_.emplace(*request.scene, backend, request.engine);
        }
    }
    const bool new_work =
        new_document || request.engine != last_.engine || request.render.shading != last_.render.shading;
    if (new_work) sample_budget_ = {};
    // The user who changes one of these wants to see its effect on the warps at once.
    if (new_work || request.count_lanes != last_.count_lanes) {
        counting_.allow_now();
        timing_.allow_now();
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
    settings.clear_glass = false;
    settings.size = preview_size_.of(settings.size);
    return settings;
}

/// While the camera moves, each film has random numbers of its own, so that together they average out.
void FramePacer::follow_flight(const Request& request) {
    const bool flies = request.render.temporal != Temporal::off && shows_light(request.render.shading) &&
                       is_moving(request) && request.render.camera != last_.render.camera;
    if (flies) {
        flight_frame_ = ++flight_frames_;
    } else if (flight_frame_ != 0 &&
               (samples_ == 0 || !request.shares_film(last_) || now() >= changed_at_ + kSettleSeconds)) {
        flight_frame_ = samples_ = 0;
    }
}

FrameReport FramePacer::render(const Request& request, const Deliver& deliver) {
    failed_.reset();
    const bool on_cpu = request.where == Where::cpu;
    const bool hurried = on_cpu && is_moving(request);
    const bool new_scene = request.scene != last_.scene;
    const bool new_develop = request.develop != last_.develop;
    const bool new_comparison = request.compare && !last_.compare;
    follow_flight(request);
    adopt(request);
    RenderSettings settings = hurried ? preview_of(request.render) : request.render;
    const bool is_plainer = settings != request.render || (hurried && request.develop.denoise);
    FrameReport report{.request = request,
                       .size = settings.size,
                       .preview = is_plainer || flight_frame_ != 0,
                       .bounces = settings.bounces};
    settings.frame += flight_frame_;
    if (on_cpu && settings.temporal == Temporal::on) settings.temporal = Temporal::quick;
    if (new_comparison) {
        samples_ = 0;
        Progress silent;
        const ComparisonPlan plan{.views = {request.render},
                                  .contenders = every_schedule(request.engine),
                                  .repeats = kComparedCalls,
                                  .samples = on_cpu ? 1 : group_};
        report.comparison = compare_schedules(*renderer_, plan, silent);
    }
    renderer_->set_engine(request.engine);
    report.started_at = now();
    if (new_develop && samples_ > 0) {
        deliver(*renderer_, develop_of(false), settings.size, nullptr);
        report.samples = samples_;
        report.ended_at = now();
        return report;
    }

    // Counting lanes on the CPU is slow enough to be felt, so there it waits until a picture is shown.
    // So it does after an edit.
    const bool may_wait = on_cpu || (request.editing && new_scene);
    const bool may_count = !may_wait || samples_ > 0 || (request.time_all && !hurried);
    const bool idle = samples_ >= request.samples && !request.endless;
    const bool count = request.count_lanes && may_count && (idle || counting_.allows(report.started_at));
    if (count || request.time_all || timing_.allows(report.started_at))
        report.profile.emplace().count_lanes = count;
    take_frame(report, settings, is_plainer, deliver);
    report.ended_at = now();
    if (report.profile) charge_measuring(report);
    // The GPU's lanes depend on how many samples go together, and a picture's first frames have few.
    if (count) counted_ = on_cpu || samples_ >= request.samples;

    sample_budget_.record(settings.size, report.traced, report.duration_ms / 1000);
    // Previews are sized by the cost of `lit` frames with occlusion rays, which add about half.
    const bool like_a_preview = hurried || (settings.shading == Shading::lit && !request.develop.denoise);
    if (on_cpu && like_a_preview)
        preview_size_.record(settings.size, report.duration_ms / 1000 * (settings.bounces > 0 ? 1 : 1.5));
    // An animation would flicker between previews and full pictures.
    const double delay = request.playing && report.preview ? kRestSeconds : kRefineDelay;
    refine_from_ = hurried ? now() + delay : 0;
    return report;
}

void FramePacer::charge_measuring(const FrameReport& report) {
    const double clock_stopped = report.ended_at - report.started_at - report.duration_ms / 1000;
    const double events = kSecondsPerTimedStep * static_cast<double>(report.profile->steps.size());
    MeasuringBudget& budget = report.profile->count_lanes ? counting_ : timing_;
    budget.spend(report.ended_at, clock_stopped + events);
}

std::uint32_t FramePacer::samples_to_add(const RenderSettings& settings, std::uint32_t had) const {
    const bool go_together = last_.where == Where::gpu && !is_heat_map(settings.shading);
    return go_together ? sample_budget_.next(settings.size, had, last_.samples, last_.editing) : 1;
}

/// At rest, reuse fades as the samples add up, so that the finished picture is the film's alone.
DevelopSettings FramePacer::develop_of(bool is_plainer) const {
    DevelopSettings develop = last_.develop;
    develop.denoise &= !is_plainer;
    const float done =
        std::min(static_cast<float>(renderer_->samples()) / static_cast<float>(last_.samples), 1.0F);
    if (flight_frame_ == 0) develop.reuse = 1 - done * done;
    return develop;
}

void FramePacer::take_frame(FrameReport& report, const RenderSettings& settings, bool is_plainer,
                            const Deliver& deliver) {
    // A sample that is cut short spoils the film, so `samples_` is 0 until this one is done.
    const std::uint32_t had = std::exchange(samples_, 0);
    if (had == 0) renderer_->restart();

    FrameProfile stopwatch;
    FrameProfile* profile = report.profile ? &*report.profile : nullptr;
    if (profile != nullptr) profile->start = stopwatch.start;
    if (had < last_.samples) {
        group_ = samples_to_add(settings, had);
        renderer_->add_samples(settings, group_, profile);
    } else {
        renderer_->replay_sample(profile);
    }
    deliver(*renderer_, develop_of(is_plainer), settings.size, profile);
    report.duration_ms = (profile != nullptr ? *profile : stopwatch).now_ms();
    report.traced = group_;
    report.samples = renderer_->samples();
    samples_ = is_plainer ? 0 : report.samples;
}

}  // namespace voxstage::viewer
