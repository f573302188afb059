#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"

namespace voxstage {
namespace {

struct ConvertOptions {
    SceneOptions scene;
    EngineOptions engine{.backend = BackendChoice::cpu, .engine = {}};
    std::filesystem::path output;
};

void convert(const ConvertOptions& options) {
    require_writable(options.output);
    require_output(options.output);
    Workspace workspace(options.scene, options.engine);
    save_scene(*workspace.scene, options.output, workspace.progress);
}

}  // namespace

Command convert_command() {
    const auto to = std::make_shared<ConvertOptions>();
    const OptionGroup own{"Options",
                          {
                              {"OUT", "OUT", "The file to write: " + writable_extensions(),
                               take_text(to->output), Option::Count::required},
                              threads_option(to->engine.threads),
                          }};
    return {
        "convert", "Save a scene in another format", {scene_options(to->scene), own}, [to] { convert(*to); }};
}

}  // namespace voxstage
