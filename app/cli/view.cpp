#include <algorithm>
#include <optional>

#include "app/cli/options.hpp"
#include "app/cli/values.hpp"
#include "app/viewer/viewer.hpp"
#include "voxstage/engine.hpp"

namespace voxstage {
namespace {

struct ViewOptions {
    SceneOptions scene;
    FilmOptions film;
    EngineOptions engine;
    ViewerOptions viewer;
};

void view(const ViewOptions& options) {
    ViewerOptions viewer = options.viewer;
    require_outputs({viewer.screenshot, viewer.profile.timing, viewer.profile.trace});
    if (!options.scene.source.empty()) viewer.source = options.scene.source;
    viewer.load = options.scene.load;
    viewer.develop = options.film.develop;
    viewer.spp = options.film.samples;
    viewer.engine = options.engine.engine;
    if (options.engine.backend != BackendChoice::automatic) {
        viewer.backend = options.engine.backend == BackendChoice::gpu ? Where::gpu : Where::cpu;
    }

    std::optional<ThreadLimit> threads;
    if (options.engine.threads > 0) threads.emplace(options.engine.threads);
    run_viewer(viewer);
}

/// Has `note` called when the user gives one of the options, or an option of one of the groups, in `names`.
void note_given(std::vector<OptionGroup>& groups, std::string_view names, const Take& note) {
    const std::vector<std::string_view> list = split(names, '|');
    const auto is_listed = [&](std::string_view name) {
        return std::find(list.begin(), list.end(), name) != list.end();
    };
    for (OptionGroup& group : groups) {
        for (Option& option : group.options) {
            if (!is_listed(group.title) && !is_listed(option.name)) continue;
            option.take = [note, take = option.take](std::string_view text) {
                take(text);
                note(text);
            };
        }
    }
}

}  // namespace

Command view_command() {
    const auto to = std::make_shared<ViewOptions>();
    ViewerOptions& viewer = to->viewer;
    OptionGroup own{"Options"};
    own.add("--frames", "N", "Close the window after N frames",
            take_integer(viewer.frames, 1, 1'000'000'000));
    own.add("--screenshot", "F.png", "Save the window's contents when it closes",
            take_output(viewer.screenshot, ".png"));
    std::vector groups{own,
                       scene_options(to->scene, Option::Count::optional),
                       camera_options(viewer.camera),
                       image_options(viewer.render),
                       light_options(viewer.render),
                       film_options(to->film),
                       engine_options(to->engine),
                       timing_options(viewer.profile)};
    const auto set = [](bool& given) { return [&given](std::string_view) { given = true; }; };
    note_given(groups, "--environment", take_text(viewer.environment));
    note_given(groups, "--size", set(viewer.given.size));
    note_given(groups, "--shading", set(viewer.given.shading));
    note_given(groups, "Light", set(viewer.given.lighting));
    note_given(groups, "--exposure|--tone-map", set(viewer.given.exposure));
    note_given(groups, "--denoise", set(viewer.given.denoise));
    return {"view", "Fly through a scene in a window; by default, builtin:island", groups,
            [to] { view(*to); }};
}

}  // namespace voxstage
