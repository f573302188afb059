#include "app/common/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/ranges.h>

#include "api/internals.hpp"
#include "app/common/hit_check.hpp"
#include "svo/schedule/profile.hpp"
#include "svo/schedule/schedule_picker.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMostCheckedViews = 4;
constexpr int kMostStepTimings = 5;  // Each is a mean over many waves already.

/// `auto` first tries each other schedule a few times, and those calls are not what it settles on.
int warm_up_calls(const ComparisonPlan& plan, const Contender& contender) {
    constexpr int kTrialCalls = SchedulePicker::kCandidates * SchedulePicker::kTrialRuns;
    return plan.warm_up + (contender.engine.schedule == Schedule::automatic ? kTrialCalls : 0);
}

/// Where a step belongs among the stages of a result.
struct Place {
    std::size_t stage;
    std::size_t pass;

    friend auto operator<=>(Place, Place) = default;
};

constexpr std::size_t kWholeStage = kMaxPasses;  // As a Place's pass.

/// Makes room for it in `stages`. Only a trace step has a pass of its own.
Place place_of(const StepRecord& record, std::vector<StageResult>& stages) {
    const std::size_t index = std::ranges::find(stages, record.stage, &StageResult::stage) - stages.begin();
    if (index == stages.size()) stages.push_back({{}, record.stage});
    if (record.step != Step::trace) return {index, kWholeStage};
    const auto pass = static_cast<std::size_t>(record.pass);
    if (stages[index].passes.size() <= pass) stages[index].passes.resize(pass + 1);
    return {index, pass};
}

/// Takes `weight` times the lanes of a trace step into `sum`.
void add_step_lanes(WorkFigures& sum, const StepRecord& record, double weight) {
    const auto add = [&](std::optional<LaneUse>& mean, std::optional<LaneUse> lanes) {
        if (!lanes) return;
        lanes->issued *= weight;
        add_lanes(mean, *lanes);
    };
    add(sum.lanes, record.lanes);
    add(sum.uncompacted_lanes, record.uncompacted_lanes);
}

/// Each step's part of the call's time, by the rule at StageResult.
std::vector<double> share_time(const std::vector<StepRecord>& steps) {
    struct Edge {
        double ms;
        bool is_end;
        std::size_t step;

        auto operator<=>(const Edge&) const = default;
    };
    std::vector<Edge> edges;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        edges.push_back({steps[i].start_ms, false, i});
        edges.push_back({steps[i].start_ms + steps[i].duration_ms, true, i});
    }
    std::sort(edges.begin(), edges.end());

    std::vector<double> shares(steps.size());
    double now_ms = 0;
    double charged_ms = 0;  // What a step would have been charged, had it run all along.
    int running = 0;
    for (const Edge& edge : edges) {
        const double passed_ms = edge.ms - std::exchange(now_ms, edge.ms);
        if (running == 0) {
            shares[edge.step] += passed_ms;
        } else {
            charged_ms += passed_ms / running;
        }
        shares[edge.step] += edge.is_end ? charged_ms : -charged_ms;
        running += edge.is_end ? -1 : 1;
    }
    return shares;
}

/// Counts the lanes of one contender after another and, on a GPU, times them.
class ContenderMeter {
public:
    ContenderMeter(Renderer& renderer, const ComparisonPlan& plan, Progress& progress, bool modelled)
        : renderer_(renderer),
          plan_(plan),
          progress_(progress),
          modelled_(modelled),
          step_timings_(std::min(plan.repeats, kMostStepTimings)),
          weight_(1 / static_cast<double>(plan.views.size() * plan.samples)) {
        const std::size_t timed = (plan.repeats + step_timings_) * plan.views.size();
        for (const Contender& contender : plan.contenders)
            calls_total_ += plan.views.size() + (modelled ? 0 : warm_up_calls(plan, contender) + timed);
    }

    ScheduleResult measure(const Contender& contender) {
        renderer_.set_engine(contender.engine);
        ScheduleResult result{contender, {}};
        for (int i = 0; !modelled_ && i < warm_up_calls(plan_, contender); ++i)
            render(plan_.views[i % plan_.views.size()], nullptr);
        count_lanes(result);
        if (modelled_) return result;
        time_calls(result);
        time_steps(result.stages);
        return result;
    }

private:
    void begin_call(const RenderSettings& view) {
        progress_.report("comparing", static_cast<double>(calls_done_++) / static_cast<double>(calls_total_));
        if (plan_.scene_of) {
            renderer_.set_scene(plan_.scene_of(view));
            if (!modelled_) renderer_.add_sample(view);  // The first sample also finds the frame's lamps.
        }
        renderer_.restart();  // So that every call has the same rays.
    }

    /// Returns the wall time.
    double render(const RenderSettings& view, FrameProfile* profile) {
        begin_call(view);
        const FrameProfile clock;
        if (profile != nullptr) profile->start = clock.start;
        renderer_.add_samples(view, plan_.samples, profile);
        return clock.now_ms();
    }

    FrameProfile counted_call(const RenderSettings& view) {
        if (!modelled_) {
            FrameProfile profile{.count_lanes = true};
            render(view, &profile);
            return profile;
        }
        begin_call(view);
        FrameProfile model;
        Internals::find_lanes(renderer_, view, plan_.samples, model);
        FrameProfile profile{.modelled_passes = std::move(model.modelled_passes)};
        if (plan_.on_call) renderer_.add_sample(view, &profile);
        return profile;
    }

    void count_lanes(ScheduleResult& result) {
        for (const RenderSettings& view : plan_.views) {
            const FrameProfile profile = counted_call(view);
            if (plan_.on_call) plan_.on_call(result, profile);
            for (const StepRecord& record : modelled_ ? profile.modelled_passes : profile.steps) {
                if (record.step != Step::trace) continue;
                const Place place = place_of(record, result.stages);
                StageResult& stage = result.stages[place.stage];
                WorkFigures& pass = stage.passes[place.pass];
                const double rays = static_cast<double>(record.rays_in) * weight_;
                pass.rays += rays;
                add_step_lanes(pass, record, weight_);
                for (WorkFigures* sum : std::array<WorkFigures*, 2>{&stage, &result}) {
                    if (record.pass == 0) sum->rays += rays;
                    add_step_lanes(*sum, record, weight_);
                }
            }
        }
    }

    void time_calls(ScheduleResult& result) {
        std::vector<double> times(plan_.repeats);
        for (double& ms : times) {
            for (const RenderSettings& view : plan_.views) ms += render(view, nullptr) * weight_;
        }
        result.ms = spread_of(times);
    }

    void time_steps(std::vector<StageResult>& stages) {
        std::map<Place, std::vector<double>> times;
        for (int repeat = 0; repeat < step_timings_; ++repeat) {
            const auto charge = [&](Place place, double ms) {
                times.try_emplace(place, step_timings_).first->second[repeat] += ms * weight_;
            };
            for (const RenderSettings& view : plan_.views) {
                FrameProfile profile;
                render(view, &profile);
                const std::vector<double> shares = share_time(profile.steps);
                for (std::size_t i = 0; i < shares.size(); ++i) {
                    const Place place = place_of(profile.steps[i], stages);
                    charge({place.stage, kWholeStage}, shares[i]);
                    if (place.pass != kWholeStage) charge(place, shares[i]);
                }
            }
        }
        for (const auto& [place, ms] : times) {
            StageResult& stage = stages[place.stage];
            WorkFigures& figures = place.pass == kWholeStage ? stage : stage.passes[place.pass];
            figures.ms = spread_of(ms);
        }
    }

    Renderer& renderer_;
    const ComparisonPlan& plan_;
    Progress& progress_;
    bool modelled_;
    int step_timings_;
    double weight_;  // Of one call, in the mean for a sample.
    std::size_t calls_done_ = 0;
    std::size_t calls_total_ = 0;
};

void check_hits(Renderer& renderer, const ComparisonPlan& plan, Progress& progress, Comparison& comparison) {
    const std::size_t views = std::min(plan.views.size(), kMostCheckedViews);
    const std::size_t engines = plan.contenders.size();
    for (std::size_t view = 0; view < views; ++view) {
        renderer.set_engine(plan.contenders.front().engine);
        const RenderSettings& settings = plan.views[view * plan.views.size() / views];
        if (plan.scene_of) renderer.set_scene(plan.scene_of(settings));
        const HitCheck check(renderer, settings, plan.samples);
        comparison.checked_hits += check.ray_count();
        for (std::size_t i = 0; i < engines; ++i) {
            progress.report("checking hits",
                            static_cast<double>(view * engines + i) / static_cast<double>(views * engines));
            renderer.set_engine(plan.contenders[i].engine);
            comparison.schedules[i].differing_hits += check.count_differing_hits();
            comparison.schedules[i].differing_pixels += check.count_differing_pixels();
        }
    }
}

}  // namespace

Spread spread_of(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    const auto quantile = [&](double share) {
        const double place = share * static_cast<double>(times.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(times[below], times[std::min(below + 1, times.size() - 1)],
                         place - std::floor(place));
    };
    return {quantile(0.5), quantile(0.25), quantile(0.75)};
}

bool Comparison::identical() const {
    return std::all_of(schedules.begin(), schedules.end(), [](const ScheduleResult& result) {
        return result.differing_hits == 0 && result.differing_pixels == 0;
    });
}

const ScheduleResult& Comparison::reference() const {
    const auto is_mega = [](const ScheduleResult& result) {
        return result.engine.schedule == Schedule::mega;
    };
    const auto mega = std::ranges::find_if(schedules, is_mega);
    return mega != schedules.end() ? *mega : schedules.front();
}

std::optional<double> Comparison::speed_of(const ScheduleResult& result) const {
    if (result.cost() <= 0) return std::nullopt;
    return reference().cost() / result.cost();
}

Contender contender_for(Schedule schedule, Engine engine) {
    const ScheduleInfo& about = kSchedules[static_cast<int>(schedule)];
    engine.schedule = schedule;
    return {about.name, about.summary, std::move(engine)};
}

std::vector<Contender> every_schedule(const Engine& engine) {
    const auto with = [&](Schedule schedule) { return contender_for(schedule, engine); };
    Contender alone{"no-refill", "the CPU's compaction alone: `host`, with no lanes refilled",
                    with(Schedule::host).engine};
    alone.engine.refill = false;
    return {with(Schedule::mega),     with(Schedule::single), alone,
            with(Schedule::host),     with(Schedule::device), with(Schedule::refill),
            with(Schedule::automatic)};
}

std::string label(const Contender& contender) {
    const Engine& engine = contender.engine;
    const bool has_passes = engine.schedule == Schedule::host || engine.schedule == Schedule::device ||
                            engine.schedule == Schedule::automatic;
    if (!has_passes || engine.budgets.empty()) return std::string(contender.name);
    return fmt::format("{} {}", contender.name, fmt::join(engine.budgets, ","));
}

std::string label(const Engine& engine) {
    return label(contender_for(engine.schedule, engine));
}

std::string label(Stage stage) {
    return stage.bounce == 0 ? std::string(name(stage.kind))
                             : fmt::format("{} {}", name(stage.kind), stage.bounce);
}

Comparison compare_schedules(Renderer& renderer, const ComparisonPlan& plan, Progress& progress) {
    Comparison comparison;
    comparison.modelled = renderer.backend().where == Where::cpu;
    ContenderMeter meter(renderer, plan, progress, comparison.modelled);
    for (const Contender& contender : plan.contenders)
        comparison.schedules.push_back(meter.measure(contender));
    if (!comparison.modelled) check_hits(renderer, plan, progress, comparison);
    renderer.restart();
    return comparison;
}

}  // namespace voxstage
