#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "svo/build/footprint.hpp"
#include "svo/scene/scene_data.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// A scene that is computed. Its longest side has `resolution` cells.
struct Builtin {
    std::string_view name;
    Footprint (*estimate)(double resolution);
    SceneData (*build)(int resolution, Progress& progress);
};

extern const Builtin kIsland;
extern const Builtin kForest;
extern const Builtin kMenger;

std::span<const Builtin* const> builtins();

/// Throws UsageError for an unknown name, and Error, at once, if the scene would not fit.
SceneData build_builtin(std::string_view name, int resolution, std::optional<std::uint64_t> gpu_memory,
                        Progress& progress);

}  // namespace voxstage
