#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include "cpu/simd/targets.hpp"
#include "voxstage/profile.hpp"

namespace voxstage::bench {

/// The names that the user asked for. None means all.
struct Filter {
    std::vector<std::string> names;

    bool allows(std::string_view name) const;
    /// For what runs only if it is asked for by name.
    bool includes(std::string_view name) const { return !names.empty() && allows(name); }
};

inline constexpr int kMostInFlight = 32;

struct Options {
    std::optional<Where> backend;  // By default, all that the machine has.
    bool quick = false;
    std::string csv;
    std::string corpus;
    Filter scenes, rays, methods;
    std::string scene;           // Any other, as the program takes it.
    std::vector<int> in_flight;  // Empty: the backend's own numbers.
    std::optional<glm::ivec2> image_size;
    int repeats = 0;     // 0: the backend's own number.
    int resolution = 0;  // Likewise.
    int threads = 0;     // 0: the CPU methods run with one thread and with all.
    SimdTarget simd = simd_targets().front();
};

/// Throws UsageError. Returns nothing if it was asked for help, and gave it.
std::optional<Options> parse_options(int argc, char** argv);

}  // namespace voxstage::bench
