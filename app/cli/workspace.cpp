#include "app/cli/workspace.hpp"

namespace voxstage {

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options) {
    if (engine_options.threads > 0) threads.emplace(engine_options.threads);
    backend = make_backend(engine_options.backend, engine_options.engine, progress);
    scene = std::make_shared<const Scene>(load_scene(scene_options.source, scene_options.load, progress));
    progress.clear();
    progress.defer_signals();
}

}  // namespace voxstage
