#include "app/common/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "app/common/hit_check.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMostCheckedViews = 4;

std::size_t stage_index(std::vector<StageResult>& stages, Stage stage) {
    const auto found = std::ranges::find(stages, stage, &StageResult::stage);
    if (found != stages.end()) return found - stages.begin();
    stages.push_back({stage});
    return stages.size() - 1;
}

std::optional<LaneUse> per_frame(std::optional<LaneUse> lanes, double frames) {
    if (lanes) lanes->issued /= frames;
    return lanes;
}

/// Counts the lanes of one engine after another and, on a GPU, times them.
class EngineMeter {
public:
    EngineMeter(Renderer& renderer, const ComparisonPlan& plan, Progress& progress, bool modelled)
        : renderer_(renderer), plan_(plan), progress_(progress), modelled_(modelled) {
        const std::size_t timed = plan.warm_up + 2 * plan.repeats * plan.views.size();
        frames_total_ = plan.engines.size() * (plan.views.size() + (modelled ? 0 : timed));
    }

    ScheduleResult measure(const Engine& engine) {
        renderer_.set_engine(engine);
        ScheduleResult result{engine};
        for (int i = 0; !modelled_ && i < plan_.warm_up; ++i)
            render(plan_.views[i % plan_.views.size()], nullptr);
        count_lanes(result);
        if (!modelled_) take_times(result);
        return result;
    }

private:
    /// Always the first sample, so that every frame has the same rays. Returns the wall time.
    double render(const RenderSettings& view, FrameProfile* profile) {
        progress_.report("comparing",
                         static_cast<double>(frames_done_++) / static_cast<double>(frames_total_));
        renderer_.restart();
        const FrameProfile clock;
        if (profile != nullptr) profile->start = clock.start;
        renderer_.add_sample(view, profile);
        return clock.now_ms();
    }

    void count_lanes(ScheduleResult& result) {
        const auto views = static_cast<double>(plan_.views.size());
        FrameProfile all_passes;
        for (const RenderSettings& view : plan_.views) {
            FrameProfile profile{.count_lanes = true};
            render(view, &profile);
            if (plan_.on_frame) plan_.on_frame(profile);
            for (const StepRecord& record : modelled_ ? profile.modelled_passes : profile.steps) {
                if (record.step != Step::trace) continue;
                all_passes.steps.push_back(record);
                const std::size_t index = stage_index(result.stages, record.stage);
                StageResult& stage = result.stages[index];
                stage.passes = std::max(stage.passes, record.pass + 1);
                if (record.pass == 0) stage.rays += static_cast<double>(record.rays_in) / views;
            }
        }
        result.lanes = per_frame(all_passes.mean_lanes(), views);
        for (StageResult& stage : result.stages)
            stage.lanes = per_frame(all_passes.mean_lanes(stage.stage), views);
    }

    /// Steps overlap, so each is charged with the time by which it prolongs the frame.
    static void charge_stages(FrameProfile& profile, std::vector<StageResult>& stages,
                              std::vector<double>& ms) {
        std::ranges::sort(profile.steps, {}, &StepRecord::start_ms);
        double covered = 0;
        for (const StepRecord& record : profile.steps) {
            const std::size_t index = stage_index(stages, record.stage);
            const double end = std::max(covered, record.start_ms + record.duration_ms);
            ms.resize(stages.size());
            ms[index] += end - std::exchange(covered, end);
        }
    }

    void take_times(ScheduleResult& result) {
        const auto views = static_cast<double>(plan_.views.size());
        std::vector<double> frame_ms(plan_.repeats);
        std::vector<std::vector<double>> stage_ms(plan_.repeats);
        for (int repeat = 0; repeat < plan_.repeats; ++repeat) {
            for (const RenderSettings& view : plan_.views) {
                frame_ms[repeat] += render(view, nullptr) / views;
                FrameProfile profile;
                render(view, &profile);
                charge_stages(profile, result.stages, stage_ms[repeat]);
            }
        }
        result.frame_ms = spread_of(frame_ms);
        for (std::size_t i = 0; i < result.stages.size(); ++i) {
            std::vector<double> times;
            times.reserve(stage_ms.size());
            for (const std::vector<double>& ms : stage_ms) times.push_back(i < ms.size() ? ms[i] / views : 0);
            result.stages[i].ms = spread_of(times);
        }
    }

    Renderer& renderer_;
    const ComparisonPlan& plan_;
    Progress& progress_;
    bool modelled_;
    std::size_t frames_done_ = 0;
    std::size_t frames_total_ = 0;
};

void check_hits(Renderer& renderer, const ComparisonPlan& plan, Progress& progress, Comparison& comparison) {
    const std::size_t views = std::min(plan.views.size(), kMostCheckedViews);
    const std::size_t engines = plan.engines.size();
    for (std::size_t view = 0; view < views; ++view) {
        renderer.set_engine(plan.engines.front());
        const HitCheck check(renderer, plan.views[view * plan.views.size() / views]);
        comparison.checked_hits += check.ray_count();
        for (std::size_t i = 0; i < engines; ++i) {
            progress.report("checking hits",
                            static_cast<double>(view * engines + i) / static_cast<double>(views * engines));
            renderer.set_engine(plan.engines[i]);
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

std::vector<Engine> every_schedule(const Engine& engine) {
    std::vector<Engine> engines(kSchedules.size(), engine);
    for (std::size_t i = 0; i < engines.size(); ++i) engines[i].schedule = kSchedules[i].schedule;
    return engines;
}

std::string label(const Engine& engine) {
    const bool has_budgets =
        !engine.budgets.empty() && engine.schedule != Schedule::single && engine.schedule != Schedule::refill;
    if (!has_budgets) return std::string(name(engine.schedule));
    return fmt::format("{} {}", name(engine.schedule), fmt::join(engine.budgets, ","));
}

std::string label(Stage stage) {
    return stage.bounce == 0 ? std::string(name(stage.kind))
                             : fmt::format("{} {}", name(stage.kind), stage.bounce);
}

Comparison compare_schedules(Renderer& renderer, const ComparisonPlan& plan, Progress& progress) {
    Comparison comparison;
    comparison.modelled = renderer.backend().where == Where::cpu;
    EngineMeter meter(renderer, plan, progress, comparison.modelled);
    for (const Engine& engine : plan.engines) comparison.schedules.push_back(meter.measure(engine));
    if (!comparison.modelled) check_hits(renderer, plan, progress, comparison);
    renderer.restart();
    return comparison;
}

}  // namespace voxstage
