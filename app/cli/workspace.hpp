#pragma once

#include <memory>
#include <optional>

#include "app/cli/options.hpp"
#include "app/cli/terminal.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {

/// What the commands work with. Loading may be long, so they check their outputs before making one.
struct Workspace {
    Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options);

    TerminalProgress progress;
    std::optional<ThreadLimit> threads;
    std::unique_ptr<Backend> backend;
    std::shared_ptr<const Scene> scene;

    bool on_gpu() const { return backend->info().where == Where::gpu; }
};

}  // namespace voxstage
