#include "app/cli/workspace.hpp"

#include <algorithm>

#include "gpu/gpu_backend.hpp"

namespace voxstage {
namespace {

std::optional<ThreadLimit> limit_to(int threads) {
    if (threads == 0) return std::nullopt;
    return std::optional<ThreadLimit>(std::in_place, threads);
}

BackendInfo find_asked_backend(BackendChoice choice, Progress& progress) {
    try {
        return find_backend(choice, &progress);
    } catch (const GpuError& error) {
        throw gpu_failure("--backend gpu: {}", error.what());
    }
}

LoadOptions within_gpu(LoadOptions load) {
    constexpr std::uint64_t kForFrames = 1'500'000'000;  // The largest batch of paths, and its film.
    const std::uint64_t free = free_gpu_memory();
    load.gpu_memory = free - std::min(kForFrames, free / 2);
    return load;
}

}  // namespace

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options)
    : threads(limit_to(engine_options.threads)),
      backend(find_asked_backend(engine_options.backend, progress)),
      scene(Scene::load(scene_options.source, on_gpu() ? within_gpu(scene_options.load) : scene_options.load,
                        &progress)) {
    progress.clear();
}

}  // namespace voxstage
