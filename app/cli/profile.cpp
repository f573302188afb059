#include <array>

#include <fmt/ranges.h>

#include "api/internals.hpp"
#include "app/cli/animation.hpp"
#include "app/cli/profile_report.hpp"
#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr std::array<std::uint32_t, 10> kSweptBudgets{2, 4, 6, 8, 12, 16, 24, 32, 48, 64};
constexpr int kAnimationRepeats = 3;

struct ProfileOptions {
    SceneOptions scene;
    CameraChoice camera;
    AnimationOptions animation;
    RenderSettings settings;
    EngineOptions engine;
    ProfilePaths profile;
    std::vector<Schedule> schedules;  // Empty: all.
    int warm_up = ComparisonPlan().warm_up;
    std::optional<int> repeats;
    bool sweep = false;
    std::filesystem::path json;
    std::optional<Baseline> baseline;
};

std::vector<Schedule> parse_schedules(std::string_view text) {
    std::vector<Schedule> schedules;
    for (const std::string_view part : split(text, ',')) {
        schedules.push_back(static_cast<Schedule>(parse_choice(part, choices_of(kSchedules))));
    }
    return schedules;
}

ComparisonPlan make_plan(const ProfileOptions& options, FrameRange frames, const SceneData& scene) {
    ComparisonPlan plan{.views = {}, .engines = {}, .warm_up = options.warm_up};
    plan.repeats = options.repeats.value_or(frames.count() == 1 ? plan.repeats : kAnimationRepeats);
    const Animation animation(options.animation, options.camera, scene, options.scene.source,
                              options.settings.size);
    for (int frame = frames.first; frame <= frames.last; ++frame) {
        RenderSettings& view = plan.views.emplace_back(options.settings);
        view.camera = animation.camera(frame);
        view.frame = frame;
    }
    for (const Schedule schedule : options.schedules)
        plan.engines.emplace_back(options.engine.engine).schedule = schedule;
    if (plan.engines.empty()) plan.engines = every_schedule(options.engine.engine);
    return plan;
}

/// What --sweep tries: `single`, then `staged` with each first budget, in two passes and in three.
std::vector<Engine> swept_engines(const Engine& staged) {
    std::vector<Engine> engines{staged};
    engines.front().schedule = Schedule::single;
    for (const std::uint32_t budget : kSweptBudgets) {
        engines.emplace_back(staged).budgets = std::vector{budget};
        engines.emplace_back(staged).budgets = std::vector{budget, 2 * budget};
    }
    return engines;
}

RunInfo describe_plan(const ProfileOptions& options, const ComparisonPlan& plan, const Workspace& workspace) {
    RunInfo run = describe_run(workspace.backend, options.engine.engine, options.scene.source,
                               Internals::data(workspace.scene), plan.views.front());
    std::string labels;
    for (const Engine& engine : plan.engines)
        labels.append(labels.empty() ? "" : ",").append(name(engine.schedule));
    std::erase_if(run.settings, [](const auto& setting) { return setting.first == "schedule"; });
    run.settings.emplace_back("schedules", labels);
    run.settings.emplace_back("views", static_cast<double>(plan.views.size()));
    run.settings.emplace_back("repeats", static_cast<double>(plan.repeats));
    return run;
}

void check_baseline(const Baseline& baseline, const RunInfo& run, Workspace& workspace) {
    if (baseline.modelled == workspace.on_gpu()) {
        throw failure("--baseline: its figures are {}, and cannot be compared with this run's",
                      baseline.modelled ? "modelled" : "from a GPU");
    }
    const std::vector<std::string> names = differences(run, baseline);
    if (!names.empty())
        workspace.progress.warn(fmt::format("the baseline differs in: {}", fmt::join(names, ", ")));
}

void profile(const ProfileOptions& options) {
    const Schedule swept = options.engine.engine.schedule;
    if (options.sweep && swept != Schedule::host && swept != Schedule::device) {
        throw wrong_call("--sweep: --schedule must be host or device, which have budgets");
    }
    const FrameRange frames = options.animation.frames();
    require_outputs({options.json, options.profile.timing, options.profile.trace},
                    {options.scene.source, options.animation.path_file});
    Workspace workspace(options.scene, options.engine);
    ComparisonPlan plan = make_plan(options, frames, Internals::data(workspace.scene));
    ProfileReport report{describe_plan(options, plan, workspace), {}, {}};
    if (options.baseline) check_baseline(*options.baseline, report.run, workspace);

    workspace.progress.defer_signals();
    Renderer renderer(workspace.scene, workspace.choice());
    ProfileLog log(options.profile, report.run);
    plan.on_frame = [&](const FrameProfile& frame) { log.add(frame); };
    report.comparison = compare_schedules(renderer, plan, workspace.progress);
    if (options.sweep) {
        plan.engines = swept_engines(options.engine.engine);
        plan.on_frame = nullptr;
        report.sweep = {compare_schedules(renderer, plan, workspace.progress)};
    }

    workspace.progress.clear();
    log.commit();
    if (!options.json.empty()) write_report(report, options.json);
    print_report(report);
    if (options.baseline) print_changes(report, *options.baseline);
    if (!report.comparison.identical() || (report.sweep && !report.sweep->runs.identical())) {
        throw failure("the schedules do not give the same hits");
    }
}

}  // namespace

Command profile_command() {
    const auto to = std::make_shared<ProfileOptions>();
    const auto read = [](std::string_view file) { return read_baseline(file); };
    OptionGroup own{"Options"};
    own.add("--schedules", "A,B", "The schedules to compare (all)", take(to->schedules, parse_schedules))
        .choices = choices_of(kSchedules);
    own.add("--warm-up", "N", fmt::format("Frames before the timing starts ({})", to->warm_up),
            take_integer(to->warm_up, 0, 10'000));
    own.add("--repeats", "N",
            fmt::format("Timings of a view ({}) or of an animation ({})", ComparisonPlan().repeats,
                        kAnimationRepeats),
            take_integer(to->repeats, 1, 10'000));
    own.add_flag("--sweep", "Also try --schedule with many budgets, against `single`", to->sweep);
    own.add("--json", "F", "Save the results", take_text(to->json));
    own.add("--baseline", "F", "Compare with results that --json saved", take(to->baseline, read));
    return {"profile",
            "Run the same rays through several schedules",
            {own, scene_options(to->scene), camera_options(to->camera), animation_options(to->animation),
             image_options(to->settings), light_options(to->settings), engine_options(to->engine),
             timing_options(to->profile)},
            [to] { profile(*to); }};
}

}  // namespace voxstage
