#include "svo/build/builtin/builtin.hpp"

#include <array>
#include <string>

#include "svo/util/error.hpp"

namespace voxstage {

std::span<const Builtin* const> builtins() {
    static constexpr std::array kBuiltins{&kIsland, &kForest, &kMenger};
    return kBuiltins;
}

SceneData build_builtin(std::string_view name, int resolution, std::optional<std::uint64_t> gpu_memory,
                        Progress& progress) {
    std::string names;
    for (const Builtin* builtin : builtins()) {
        if (builtin->name == name) {
            require_fit(resolution, builtin->estimate, gpu_memory);
            return builtin->build(resolution, progress);
        }
        names.append(names.empty() ? "" : ", ").append(builtin->name);
    }
    throw wrong_call("no such built-in scene; there are {}", names);
}

}  // namespace voxstage
