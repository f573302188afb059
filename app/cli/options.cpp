#include "app/cli/options.hpp"

#include <limits>

#include "app/cli/values.hpp"

namespace voxstage {
namespace {

constexpr int kMaxResolution = 65536;
constexpr int kWarpSize = 32;

UpAxis parse_up(std::string_view text) {
    return static_cast<UpAxis>(parse_choice(text, "y|z"));
}

double parse_fov(std::string_view text) {
    return parse_real(text, 0.001, 179);
}

glm::vec3 parse_direction(std::string_view text) {
    const glm::vec3 direction = parse_vector(text);
    if (direction == glm::vec3(0)) throw UsageError("a direction cannot be 0,0,0");
    return direction;
}

std::vector<std::uint32_t> parse_budgets(std::string_view text) {
    std::vector<std::uint32_t> budgets;
    for (const std::string_view part : split(text, ',')) {
        budgets.push_back(static_cast<std::uint32_t>(parse_integer(part, 1, 65535)));
    }
    if (budgets.size() >= kMaxPasses) throw UsageError("expected at most {} budgets", kMaxPasses - 1);
    return budgets;
}

int parse_block_size(std::string_view text) {
    const auto threads = static_cast<int>(parse_integer(text, kWarpSize, 256));
    if (threads % kWarpSize != 0) throw UsageError("expected a multiple of {}, not {}", kWarpSize, threads);
    return threads;
}

}  // namespace

OptionGroup scene_options(SceneOptions& to, Option::Count scene) {
    LoadOptions& load = to.load;
    return {
        "Scene",
        {
            {"SCENE", "SCENE", "builtin:NAME, or a file: " + readable_extensions(), take_text(to.source),
             scene},
            {"--resolution", "N", "Meshes, points, built-ins: cells on the longest side (1024)",
             take_integer(load.resolution, 1, kMaxResolution)},
            {"--voxel-size", "S", "Or the side of a cell, in the file's units",
             take(load.voxel_size, parse_positive), Option::Count::optional, "--resolution"},
            {"--up", "y|z", "The axis that is up in the file (the format's custom)", take(load.up, parse_up)},
            {"--solid", "", "Fill the inside of a mesh", take_flag(load.solid)},
            {"--grid", "NAME|N", "The grid of a .vdb file (the first)", take_text(load.grid)},
            {"--threshold", "D", "The density above which .vdb fog is solid (0)",
             take_real(load.threshold, -kLargestNumber)},
        }};
}

OptionGroup camera_options(CameraChoice& to) {
    return {"Camera",
            {
                {"--camera", "N|NAME", "Start from a camera stored in the scene; `info` lists them",
                 take_text(to.stored)},
                {"--eye", "X,Y,Z", "Where the camera is (where it sees the whole scene)",
                 take(to.eye, parse_vector)},
                {"--target", "X,Y,Z", "What it looks at (the scene's centre)", take(to.target, parse_vector)},
                {"--fov", "DEG", "The vertical field of view (60)", take(to.fov_degrees, parse_fov)},
                {"--ortho", "HEIGHT", "Or an orthographic view of this height",
                 take(to.ortho_height, parse_positive), Option::Count::optional, "--fov"},
                source_space_option(to.source_space),
            }};
}

OptionGroup image_options(ImageOptions& to) {
    RenderSettings& render = to.render;
    return {
        "Image",
        {
            {"--size", "WxH", fmt::format("In pixels ({}x{})", render.size.x, render.size.y),
             take(render.size, parse_size)},
            {"--shading", "NAME", fmt::format("{} ({})", choices_of(kShadings), info(render.shading).name),
             take_choice(render.shading, choices_of(kShadings))},
            {"--seed", "N", "Of the random numbers (0)",
             take_integer(render.seed, 0, std::numeric_limits<std::uint32_t>::max())},
            {"--exposure", "STOPS", "Brighten or darken the picture (0)",
             take_real(to.develop.exposure, -32, 32)},
        }};
}

OptionGroup light_options(ImageOptions& to) {
    Lighting& light = to.render.lighting;
    return {
        "Light",
        {
            {"--sun", "X,Y,Z", "The direction towards the sun", take(light.sun_direction, parse_direction)},
            {"--sun-strength", "K", "Scales the sun (1)", take_real(light.sun_strength, 0)},
            {"--sky-strength", "K", "Scales the sky (1)", take_real(light.sky_strength, 0)},
            {"--emission-strength", "K", "Scales the glowing voxels (1)",
             take_real(light.emission_strength, 0)},
        }};
}

OptionGroup engine_options(EngineOptions& to) {
    Engine& engine = to.engine;
    return {"Engine",
            {
                {"--backend", "NAME", "auto|gpu|cpu (auto: the GPU if there is one)",
                 take_choice(to.backend, "auto|gpu|cpu")},
                {"--schedule", "NAME", fmt::format("{} ({})", choices_of(kSchedules), name(engine.schedule)),
                 take_choice(engine.schedule, choices_of(kSchedules))},
                {"--budgets", "A,B", "A ray's steps in each pass but the last",
                 take(engine.budgets, parse_budgets)},
                {"--slices", "N", "The parts of a batch whose passes overlap",
                 take_integer(engine.slices, 1, kMaxSlices)},
                {"--block-size", "N", "Threads per CUDA block", take(engine.block_size, parse_block_size)},
                threads_option(to.threads),
            }};
}

OptionGroup timing_options(ProfilePaths& to) {
    return {"Timing",
            {
                {"--timing", "F.csv|F.json", "Write a row for each step of each pass",
                 take_output(to.timing, ".csv|.json")},
                {"--trace", "F.json", "Write a timeline that Perfetto opens", take_output(to.trace, ".json")},
            }};
}

Option source_space_option(bool& to) {
    return {"--source-space", "", "Use the units and axes of the scene's file, not cells", take_flag(to)};
}

Option threads_option(int& to) {
    return {"--threads", "N", "The most CPU threads to use (all)", take_integer(to, 1, 4096)};
}

}  // namespace voxstage
