#include "app/cli/workspace.hpp"

#include <algorithm>

#include "gpu/gpu_backend.hpp"
#include "svo/util/error_context.hpp"

namespace voxstage {
namespace {

/// Limits a scene to the GPU's free memory, less what rendering will need.
LoadOptions within_gpu(LoadOptions load) {
    constexpr std::uint64_t kForFrames = 1'500'000'000;  // The largest batch of paths, and its film.
    const std::uint64_t free = free_gpu_memory();
    load.gpu_memory = free - std::min(kForFrames, free / 2);
    return load;
}

}  // namespace

Workspace::Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options)
    : threads(engine_options.thread_limit()),
      backend(with_context("--backend gpu", [&] { return find_backend(engine_options.backend, &progress); })),
      scene(Scene::load(scene_options.source, on_gpu() ? within_gpu(scene_options.load) : scene_options.load,
                        &progress)) {
    progress.clear();
}

}  // namespace voxstage
