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
constexpr int kViewRepeats = 11;
constexpr int kAnimationRepeats = 3;
constexpr std::uint32_t kAnimationSamples = 4;  // With more, a few hundred frames would take many minutes.
constexpr std::uint32_t kMostCallSamples = 1024;

struct ProfileOptions {
    SceneOptions scene;
    CameraChoice camera;
    AnimationOptions animation;
    RenderSettings settings;
    EngineOptions engine;
    ProfilePaths profile;
    std::vector<int> rungs;  // Of the ladder. Empty: all.
    int warm_up = ComparisonPlan().warm_up;
    std::optional<int> repeats;
    std::optional<std::uint32_t> samples;
    bool sweep = false;
    std::filesystem::path json;
    std::optional<Baseline> baseline;
};

std::string rung_names() {
    return choices_of(every_schedule({}));
}

std::vector<int> parse_rungs(std::string_view text) {
    std::vector<int> rungs;
    for (const std::string_view part : split(text, ',')) rungs.push_back(parse_choice(part, rung_names()));
    return rungs;
}

ComparisonPlan make_plan(const ProfileOptions& options, const Scene& scene) {
    const FrameRange frames = options.animation.frames(scene.frame_count());
    const bool one_view = frames.count() == 1;
    const std::uint32_t together = one_view ? kSamplesAtOnce : kAnimationSamples;
    ComparisonPlan plan{
        .views = {},
        .contenders = {},
        .warm_up = options.warm_up,
        .repeats = options.repeats.value_or(one_view ? kViewRepeats : kAnimationRepeats),
        // The samples of a heat map never go together.
        .samples = options.samples.value_or(is_heat_map(options.settings.shading) ? 1 : together)};
    const Animation animation(options.animation, options.camera, scene, options.scene.source,
                              options.settings.size);
    for (int frame = frames.first; frame <= frames.last; ++frame) {
        RenderSettings& view = plan.views.emplace_back(options.settings);
        view.camera = animation.camera(frame);
        view.frame = frame;
    }
    if (options.animation.plays_scene)
        plan.scene_of = [animation](const RenderSettings& view) { return animation.scene(view.frame); };
    const std::vector<Contender> ladder = every_schedule(options.engine.engine);
    for (const int rung : options.rungs) plan.contenders.push_back(ladder[rung]);
    if (plan.contenders.empty()) plan.contenders = ladder;
    return plan;
}

/// What --sweep tries: `single`, then `staged` with each first budget, in two passes and in three.
std::vector<Contender> swept_contenders(const Engine& staged) {
    std::vector<Contender> swept{contender_for(Schedule::single, staged)};
    const Contender contender = contender_for(staged.schedule, staged);
    for (const std::uint32_t budget : kSweptBudgets) {
        swept.emplace_back(contender).engine.budgets = std::vector{budget};
        swept.emplace_back(contender).engine.budgets = std::vector{budget, 2 * budget};
    }
    return swept;
}

RunInfo describe_plan(const ProfileOptions& options, const ComparisonPlan& plan, const Workspace& workspace) {
    RunInfo run = describe_run(workspace.backend, options.engine.engine, options.scene.source,
                               Internals::data(workspace.scene), plan.views.front());
    std::string labels;
    for (const Contender& contender : plan.contenders)
        labels.append(labels.empty() ? "" : ",").append(contender.name);
    std::erase_if(run.settings, [](const auto& setting) { return setting.first == "schedule"; });
    run.settings.emplace_back("schedules", labels);
    run.settings.emplace_back("views", static_cast<double>(plan.views.size()));
    run.settings.emplace_back("repeats", static_cast<double>(plan.repeats));
    run.settings.emplace_back("spp", static_cast<double>(plan.samples));
    return run;
}

void check_baseline(const Baseline& baseline, const ProfileReport& report, Workspace& workspace) {
    if (baseline.modelled == workspace.on_gpu()) {
        throw failure("--baseline: its figures are {}, and cannot be compared with this run's",
                      baseline.modelled ? "modelled" : "from a GPU");
    }
    const std::vector<std::string> names = differences(report.run, baseline);
    if (!names.empty())
        workspace.progress.warn(fmt::format("the baseline differs in: {}", fmt::join(names, ", ")));
    if (baseline.samples != report.samples) {
        workspace.progress.warn(
            fmt::format("the samples in a call change what each costs: for the baseline's, give --spp {}",
                        baseline.samples));
    }
}

void profile(const ProfileOptions& options) {
    const Schedule swept = options.engine.engine.schedule;
    if (options.sweep && swept != Schedule::host && swept != Schedule::device) {
        throw wrong_call("--sweep: --schedule must be host or device, which have budgets");
    }
    options.animation.frames();  // Refuses a wrong range before the scene is loaded.
    require_outputs({options.json, options.profile.timing, options.profile.trace},
                    {options.scene.source, options.animation.path_file});
    Workspace workspace(options.animation.with_frames(options.scene), options.engine);
    ComparisonPlan plan = make_plan(options, workspace.scene);
    ProfileReport report{describe_plan(options, plan, workspace), plan.samples, {}, {}};
    if (options.baseline) check_baseline(*options.baseline, report, workspace);

    workspace.progress.defer_signals();
    Renderer renderer(workspace.scene, workspace.choice(), options.engine.engine);
    ProfileLog log(options.profile, report.run, TimingKind::comparison);
    if (options.profile.any()) {
        plan.on_call = [&](const Contender& contender, const FrameProfile& call) {
            log.add(call, {contender.name, plan.samples});
        };
    }
    report.comparison = compare_schedules(renderer, plan, workspace.progress);
    if (options.sweep) {
        plan.contenders = swept_contenders(options.engine.engine);
        plan.on_call = nullptr;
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
    own.add("--schedules", "A,B", fmt::format("The schedules to compare (all):\n{}", rung_names()),
            take(to->rungs, parse_rungs))
        .choices = rung_names();
    own.add("--spp", "N",
            fmt::format("Samples per pixel in a timed call ({}, or {} in an animation)", kSamplesAtOnce,
                        kAnimationSamples),
            take_integer(to->samples, 1, kMostCallSamples));
    own.add("--warm-up", "N", fmt::format("Calls before the timing starts ({})", to->warm_up),
            take_integer(to->warm_up, 0, 10'000));
    own.add("--repeats", "N",
            fmt::format("Timings of a view ({}) or of an animation ({})", kViewRepeats, kAnimationRepeats),
            take_integer(to->repeats, 1, 10'000));
    own.add_flag("--sweep", "Also try --schedule with many budgets, against `single`", to->sweep);
    own.add("--json", "F", "Save the results", take_text(to->json));
    own.add("--baseline", "F", "Compare with results that --json saved", take(to->baseline, read));
    return {"profile",
            "Run the same rays through several schedules",
            {own, scene_options(to->scene), minecraft_options(to->scene.load), camera_options(to->camera),
             animation_options(to->animation), image_options(to->settings), light_options(to->settings),
             engine_options(to->engine), timing_options(to->profile)},
            [to] { profile(*to); },
            "  voxstage profile builtin:forest --shading path\n"};
}

}  // namespace voxstage
