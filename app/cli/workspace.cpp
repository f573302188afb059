#include "app/cli/workspace.hpp"

#include <algorithm>

#include "gpu/gpu_backend.hpp"

namespace voxstage {

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options) {
    if (engine_options.threads > 0) threads.emplace(engine_options.threads);
    backend = make_backend(engine_options.backend, engine_options.engine, progress);
    LoadOptions load = scene_options.load;
    if (on_gpu()) {
        constexpr std::uint64_t kForFrames = 1'500'000'000;  // The largest batch of paths, and its film.
        const std::uint64_t free = free_gpu_memory();
        load.gpu_memory = free - std::min(kForFrames, free / 2);
    }
    scene = std::make_shared<const Scene>(load_scene(scene_options.source, load, progress));
    progress.clear();
}

}  // namespace voxstage
