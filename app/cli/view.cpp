#include "app/cli/options.hpp"
#include "app/cli/values.hpp"
#include "app/viewer/viewer.hpp"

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
    viewer.picture.develop = options.film.develop;
    viewer.picture.samples = options.film.samples;
    viewer.picture.engine = options.engine.engine;
    if (viewer.given.contains("--environment")) viewer.picture.environment = viewer.given["--environment"];
    viewer.backend = options.engine.backend;
    const auto thread_limit = options.engine.thread_limit();
    run_viewer(viewer);
}

/// Has each option enter itself in `given` when the user gives it.
void note_given(std::vector<OptionGroup>& groups, GivenOptions& given) {
    for (OptionGroup& group : groups) {
        for (Option& option : group.options) {
            option.take = [&given, title = group.title, name = option.name,
                           take = option.take](std::string_view text) {
                take(text);
                given[name] = given[title] = text;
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
    own.add_flag("--animate", "Play the frames of an animated scene", to->scene.load.animate);
    std::vector groups{own,
                       scene_options(to->scene, Option::Count::optional),
                       camera_options(viewer.camera),
                       image_options(viewer.picture.render),
                       light_options(viewer.picture.render),
                       film_options(to->film),
                       engine_options(to->engine),
                       timing_options(viewer.profile)};
    note_given(groups, viewer.given);
    return {"view", "Fly through a scene in a window; by default, builtin:island", groups,
            [to] { view(*to); }};
}

}  // namespace voxstage
