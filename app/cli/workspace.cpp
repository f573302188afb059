#include "app/cli/workspace.hpp"

#include "gpu/gpu_backend.hpp"

namespace voxstage {

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options) {
    if (engine_options.threads > 0) threads.emplace(engine_options.threads);
    backend = make_backend(engine_options.backend, engine_options.engine, progress);
    LoadOptions load = scene_options.load;
    if (on_gpu()) load.gpu_memory = free_gpu_memory();
    scene = std::make_shared<const Scene>(load_scene(scene_options.source, load, progress));
    progress.clear();
}

}  // namespace voxstage
