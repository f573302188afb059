#include "app/cli/options.hpp"
#include "app/cli/values.hpp"
#include "app/viewer/viewer.hpp"

namespace voxstage {
namespace {

struct ViewOptions {
    SceneOptions scene;
    LookOptions look;
    FilmOptions film;
    EngineOptions engine;
    ViewerOptions viewer;
};

void view(ViewOptions& options) {
    ViewerOptions viewer = options.viewer;
    require_outputs({viewer.screenshot, viewer.profile.timing, viewer.profile.trace});
    if (!options.scene.source.empty()) viewer.source = options.scene.source;
    viewer.load = options.scene.load;
    viewer.picture.develop = options.film.develop;
    viewer.picture.samples = options.film.samples;
    viewer.picture.engine = options.engine.engine;
    if (viewer.given.contains("--environment")) viewer.picture.environment = viewer.given["--environment"];
    viewer.picture.look = options.look.look.value_or(NamedLook::plain);
    // A script gets the picture that it always got.
    const bool reuses =
        viewer.given.contains("--temporal") || (!viewer.frames && !viewer.given.contains("--no-temporal"));
    viewer.picture.render.temporal = reuses ? Temporal::on : Temporal::off;
    viewer.first_look = [&options](const SceneData& scene, PictureSettings& picture) {
        // The options fill in their own structs, so the picture goes through those.
        RenderSettings& render = options.viewer.picture.render = picture.render;
        options.film.develop = picture.develop;
        options.look.apply(scene, render, options.film.develop);
        render.size = picture.render.size;
        picture.render = render;
        picture.develop = options.film.develop;
    };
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
    own.add("--temporal", "", "Reuse light between frames (on, but for --frames)", [](std::string_view) {});
    own.add("--no-temporal", "", "Start afresh at every move", [](std::string_view) {}).excludes = {
        "--temporal"};
    LookOptions& look = to->look;
    std::vector groups{own,
                       scene_options(to->scene, Option::Count::optional),
                       look.group(viewer.camera),
                       camera_options(viewer.camera),
                       look.over_look(image_options(viewer.picture.render)),
                       look.over_look(light_options(viewer.picture.render)),
                       look.over_look(film_options(to->film)),
                       minecraft_options(to->scene.load),
                       engine_options(to->engine),
                       timing_options(viewer.profile)};
    note_given(groups, viewer.given);
    return {"view", "Fly through a scene in a window; by default, builtin:island", groups,
            [to] { view(*to); },
            "  voxstage castle.vox --look studio\n"
            "  voxstage saves/World --resource-pack 1.21.jar --shading path\n"};
}

}  // namespace voxstage
