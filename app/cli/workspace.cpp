#include "app/cli/workspace.hpp"

#include <algorithm>

#include "gpu/gpu_backend.hpp"
#include "svo/schedule/waves.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

/// Limits a scene to the GPU's free memory, less what rendering will need.
LoadOptions within_gpu(LoadOptions load, int device) {
    constexpr std::uint64_t kForFilm = 600'000'000;  // Of one band, with the denoiser's arrays.
    const std::uint64_t free = free_gpu_memory(device);
    load.gpu_memory = free - std::min(kForFilm + most_wave_memory(free), free / 2);
    return load;
}

BackendInfo backend_for(const EngineOptions& options, Progress& progress) {
    try {
        return find_backend(options.backend, options.engine, &progress);
    } catch (const UsageError&) {
        rethrow_with_context("--device");  // The parser has checked the rest of the engine.
    } catch (const Error&) {
        rethrow_with_context("--backend gpu");
    }
}

}  // namespace

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options)
    : threads(engine_options.thread_limit()),
      backend(backend_for(engine_options, progress)),
      scene(Scene::load(scene_options.source,
                        on_gpu() ? within_gpu(scene_options.load, backend.cuda_device) : scene_options.load,
                        &progress)) {
    progress.clear();
    if (scene_options.load.animate && !scene_options.load.scene_frame && scene.frame_count() == 1)
        progress.warn(fmt::format("{}: --animate finds only one frame", scene_options.source));
}

}  // namespace voxstage
