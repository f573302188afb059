#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct ConvertOptions {
    SceneOptions scene;
    EngineOptions engine{.backend = BackendChoice::cpu, .engine = {}};
    std::filesystem::path output;
    Space space = Space::cells;
};

void convert(const ConvertOptions& options) {
    require_writable(options.output);
    require_outputs({options.output});
    if (std::error_code absent; std::filesystem::equivalent(options.scene.source, options.output, absent)) {
        throw wrong_call("{}: the output would replace the scene that it is made from",
                         options.output.string());
    }
    if (options.scene.load.animate && options.scene.load.scene_frame)
        throw wrong_call("give --animate to keep every frame, or --scene-frame to keep one");
    Workspace workspace(options.scene, options.engine);
    workspace.progress.defer_signals();
    workspace.scene.save_in(options.space, options.output, &workspace.progress);
}

}  // namespace

Command convert_command() {
    const auto to = std::make_shared<ConvertOptions>();
    OptionGroup own{"Options"};
    own.add("OUT", "OUT", "The file to write: " + writable_extensions(), take_text(to->output)).count =
        Option::Count::required;
    own.add_flag("--animate", "Keep every frame of an animated scene, in a .svo", to->scene.load.animate);
    add_source_space(own, to->space);
    add_threads(own, to->engine.threads);
    return {"convert",
            "Save a scene in another format",
            {scene_options(to->scene), minecraft_options(to->scene.load), own},
            [to] { convert(*to); },
            "  voxstage convert statue.glb statue.vox --resolution 256\n"
            "  voxstage convert saves/World world.svo --area -500,-500,500,500\n"};
}

}  // namespace voxstage
