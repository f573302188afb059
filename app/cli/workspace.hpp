#pragma once

#include <optional>

#include "app/cli/options.hpp"
#include "app/cli/terminal.hpp"
#include "voxstage/scene.hpp"

namespace voxstage {

/// What the commands work with. Loading may be long, so they check their outputs before making one.
struct Workspace {
    Workspace(const SceneOptions& scene_options, const EngineOptions& engine_options);

    TerminalProgress progress;
    std::optional<ThreadLimit> threads;
    BackendInfo backend;
    Scene scene;

    bool on_gpu() const { return backend.where == Where::gpu; }
    BackendChoice choice() const { return on_gpu() ? BackendChoice::gpu : BackendChoice::cpu; }
};

}  // namespace voxstage
