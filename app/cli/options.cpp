#include "app/cli/options.hpp"

#include <limits>

#include "app/cli/values.hpp"
#include "app/common/material_text.hpp"
#include "svo/build/builtin/builtin.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {
namespace {

constexpr int kWarpSize = 32;
constexpr int kMostSteps = 65535;
constexpr double kStrongest = 1e6;

UpAxis parse_up(std::string_view text) {
    return static_cast<UpAxis>(parse_choice(text, "y|z"));
}

glm::vec3 parse_direction(std::string_view text) {
    const glm::vec3 direction = parse_vector(text);
    if (direction == glm::vec3(0)) throw wrong_call("a direction cannot be 0,0,0");
    return direction;
}

std::vector<std::uint32_t> parse_budgets(std::string_view text) {
    std::vector<std::uint32_t> budgets;
    for (const std::string_view part : split(text, ',')) {
        budgets.push_back(static_cast<std::uint32_t>(parse_integer(part, 1, kMostSteps)));
    }
    if (budgets.size() >= kMaxPasses) throw wrong_call("expected at most {} budgets", kMaxPasses - 1);
    return budgets;
}

int parse_block_size(std::string_view text) {
    const auto threads = static_cast<int>(parse_integer(text, kWarpSize, 256));
    if (threads % kWarpSize != 0) throw wrong_call("expected a multiple of {}, not {}", kWarpSize, threads);
    return threads;
}

glm::vec3 parse_srgb(std::string_view text) {
    const Attribute colour = parse_colour(text);
    return glm::vec3(colour.r, colour.g, colour.b) / 255.0F;
}

Background parse_background(std::string_view text) {
    if (lower_case(text) == "sky") return {};
    const std::vector<std::string_view> colours = split(text, ',');
    if (colours.size() > 2)
        throw wrong_call("expected one colour or two, such as 88aadd,ffffff, not '{}'", text);
    return {true, parse_srgb(colours.front()), parse_srgb(colours.back())};
}

NamedLook parse_look(std::string_view text) {
    std::string name = lower_case(text);
    if (name.starts_with("golden")) name = "golden-hour";
    return static_cast<NamedLook>(parse_choice(name, choices_of(kLooks)));
}

Cutaway parse_cutaway(std::string_view text) {
    if (split(text, ',').size() != 4) throw wrong_call("expected a plane as X,Y,Z,D, not '{}'", text);
    const std::size_t last = text.rfind(',');
    return {true, parse_direction(text.substr(0, last)),
            static_cast<float>(parse_real(trim(text.substr(last + 1))))};
}

template <std::size_t kCount>
std::array<int, kCount> parse_blocks(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != kCount)
        throw wrong_call("expected {} whole numbers with commas between them, not '{}'", kCount, text);
    std::array<int, kCount> numbers{};
    for (std::size_t i = 0; i < kCount; ++i)
        numbers[i] = static_cast<int>(parse_integer(parts[i], -kMaxCoordinate, kMaxCoordinate));
    return numbers;
}

std::string scene_help() {
    std::string names;
    for (const Builtin* builtin : builtins()) names.append(names.empty() ? "" : "|").append(builtin->name);
    return fmt::format("builtin:{}, a Minecraft world's folder, or a file:\n{}", names,
                       readable_extensions());
}

/// Adds an option whose values are the rows of `table`, in the order of their enumeration.
template <class Table, class Enum>
void add_choice(OptionGroup& group, const std::string& name, const Table& table, Enum& to) {
    std::string help = fmt::format("One of these ({}):", table[static_cast<int>(to)].name);
    for (const auto& row : table) help += fmt::format("\n  {:<9}{}", row.name, row.summary);
    group.add(name, "NAME", help, take_choice(to, choices_of(table))).choices = choices_of(table);
}

}  // namespace

OptionGroup scene_options(SceneOptions& to, Option::Count scene) {
    LoadOptions& load = to.load;
    OptionGroup group{"Scene"};
    group.add("SCENE", "SCENE", scene_help(), take_text(to.source)).count = scene;
    group.add("--resolution", "N", "Meshes, points, built-ins: cells on the longest side (1024)",
              [&load](std::string_view text) {
                  take_integer(load.resolution, 1, kMaxSide)(text);
                  load.resolution_was_given = true;
              });
    group
        .add("--voxel-size", "S", "Or the side of a cell, in the file's units",
             take(load.voxel_size, parse_positive))
        .excludes = {"--resolution"};
    group.add("--up", "y|z", "The axis that is up in the file (the format's custom)",
              take(load.up, parse_up));
    group.add_flag("--solid", "Fill the inside of a mesh", load.solid);
    group.add("--grid", "NAME|N", "The grid of a .vdb file (the first)", take_text(load.grid));
    group.add("--threshold", "D", "The value above which .npy or .vdb fog is solid (0)",
              take_real(load.threshold, -kLargestNumber));
    group.add("--scene-frame", "N", "The frame of an animated file, in the box around all its frames (0)",
              take_integer(load.scene_frame, 0, std::numeric_limits<int>::max()));
    group
        .add("--material", "ENTRY=KIND",
             fmt::format("For a .vox palette's entry 1 to 255, or a colour RRGGBB; may be "
                         "repeated:\n{}[,NAME=N...] with\n{}",
                         kMaterialKinds, kMaterialNumbers),
             [&load](std::string_view text) { load.materials.push_back(parse_material_choice(text)); })
        .count = Option::Count::repeated;
    return group;
}

OptionGroup minecraft_options(LoadOptions& load) {
    OptionGroup group{"Minecraft"};
    group.add("--block-cells", "1|4|16", "Cells along a block (16 for a world or with a pack, else 1)",
              [&load](std::string_view text) { load.block_cells = 1 << 2 * parse_choice(text, "1|4|16"); });
    group
        .add("--resource-pack", "FILE", "A pack or the game's jar; may be repeated, and later ones win",
             [&load](std::string_view text) { load.resource_packs.emplace_back(text); })
        .count = Option::Count::repeated;
    group.add("--area", "X0,Z0,X1,Z1", "Only these blocks, in the game's coordinates",
              take(load.area, parse_blocks<4>));
    group.add("--heights", "Y0,Y1", "And only those from Y0 to Y1", take(load.heights, parse_blocks<2>));
    group.add("--dimension", "NAME", "overworld, nether, end or a mod's (the player's)",
              take_text(load.dimension));
    return group;
}

OptionGroup LookOptions::group(CameraChoice& camera) {
    std::string help = "Light, backdrop and lens in one; other options change it:";
    for (const LookInfo& row : kLooks) help += fmt::format("\n  {:<13}{}", row.name, row.summary);
    OptionGroup own{"Look"};
    own.add("--look", "NAME", help,
            [this, &camera](std::string_view text) {
                look = parse_look(text);
                camera.fills_picture = look != NamedLook::plain;
                camera.prefers_stored = look == NamedLook::file;
            })
        .choices = choices_of(kLooks);
    return own;
}

OptionGroup LookOptions::over_look(OptionGroup group) {
    for (Option& option : group.options) {
        if (option.name == "--environment") continue;  // No look touches it, and it is slow to read.
        option.take = [this, take = option.take](std::string_view text) {
            take(text);
            given_.emplace_back([take, kept = std::string(text)] { take(kept); });
        };
    }
    return group;
}

void LookOptions::apply(const SceneData& scene, RenderSettings& render, DevelopSettings& develop) const {
    if (look) apply_look(*look, scene, render, develop);
    for (const std::function<void()>& take_again : given_) take_again();
    if (render.ground.catches_shadows && !render.background.enabled &&
        look.value_or(NamedLook::plain) == NamedLook::plain)
        render.transparent_background = true;
}

OptionGroup camera_options(CameraChoice& to) {
    OptionGroup group{"Camera"};
    group.add("--camera", "N|NAME", "Start from a camera stored in the scene; `info` lists them",
              take_text(to.stored));
    group
        .add("--view", std::string(kViewNames), "Or an orthographic view that the scene fills",
             [&to](std::string_view text) { to.view = NamedView(parse_choice(text, kViewNames)); })
        .excludes = {"--camera"};
    group.add("--eye", "X,Y,Z", "Where the camera is (where it sees the whole scene)",
              take(to.eye, parse_vector));
    group.add("--target", "X,Y,Z", "What it looks at (the scene's centre)", take(to.target, parse_vector));
    group.add("--fov", "DEG", "The vertical field of view (60)", take_real(to.fov_degrees, 0.001, 179));
    group
        .add("--ortho", "HEIGHT", "Or an orthographic view of this height",
             take(to.ortho_height, parse_positive))
        .excludes = {"--fov"};
    group.add("--aperture", "D", "The lens's diameter, for depth of field (0)", take_real(to.aperture, 0));
    group.add("--focus", "D", "The distance that is sharp (the target's)",
              take(to.focus_distance, parse_positive));
    group.add("--roll", "DEG", "Turns the camera clockwise (0)", take_real(to.roll_degrees, -360, 360));
    add_source_space(group, to.space);
    return group;
}

OptionGroup image_options(RenderSettings& to) {
    OptionGroup group{"Image"};
    group.add("--size", "WxH", fmt::format("In pixels ({}x{})", to.size.x, to.size.y),
              take(to.size, parse_size));
    add_choice(group, "--shading", kShadings, to.shading);
    group.add("--seed", "N", "Of the random numbers (0)",
              take_integer(to.seed, 0, std::numeric_limits<std::uint32_t>::max()));
    group.add("--bounces", "N", fmt::format("Of `path`; 1 is direct light alone ({})", to.bounces),
              take_integer(to.bounces, 0, kMaxBounces));
    group.add_flag("--transparent", "Leave the background clear", to.transparent_background);
    group.add("--ground", "", "Stand the scene on an endless plane",
              [&to](std::string_view) { to.ground = {true, to.ground.colour}; });
    group.add("--ground-colour", "RRGGBB", "Likewise, in this colour",
              [&to](std::string_view text) { to.ground = {true, parse_srgb(text)}; });
    group.add("--shadow-catcher", "",
              "Or show only the shadows on it, over --background or else transparency",
              [&to](std::string_view) { to.ground.enabled = to.ground.catches_shadows = true; });
    group.add_flag("--no-ground", "Leave out the ground of a --look", to.ground.enabled, false);
    group.add("--background", "RRGGBB[,RRGGBB]",
              "A colour or a gradient from the top, in place of the sky (sky)",
              take(to.background, parse_background));
    group.add("--fog", "K", "Haze; at 1 it hides 63% of the scene's far side (0)",
              take_real(to.fog.depth, 0, kStrongest));
    group.add("--fog-colour", "RRGGBB", "Its colour (that of the background)",
              take(to.fog.colour, parse_srgb));
    group.add("--edges", "K", "Darken the rim of each voxel, 0 to 1 (0)", take_real(to.edges, 0, 1));
    group.add_flag("--clear-glass", "Let `lit` see through glass and water", to.clear_glass);
    group.add_flag("--clay", "Make every voxel pale and matte", to.clay);
    group.add("--cutaway", "X,Y,Z,D", "Take away the cells where X x + Y y + Z z > D",
              take(to.cutaway, parse_cutaway));
    group.add_flag("--lod", "Let camera rays stop at about a pixel's size", to.level_of_detail);
    group.add_flag("--heat-of-bounce", "Heat maps show a diffuse bounce, not the camera ray",
                   to.heat_of_bounce);
    return group;
}

OptionGroup light_options(RenderSettings& to) {
    Lighting& light = to.lighting;
    OptionGroup group{"Light"};
    group.add("--sun", "X,Y,Z", "The direction towards the sun, with Z up",
              take(light.sun_direction, parse_direction));
    group.add("--sun-size", "DEG",
              fmt::format("Its diameter, which softens shadows ({:g})", light.sun_size_degrees),
              take_real(light.sun_size_degrees, 0, 90));
    group.add("--sun-strength", "K", "Scales the sun (1)", take_real(light.sun_strength, 0, kStrongest));
    group.add("--sun-colour", "RRGGBB", "Filters its light (ffffff)", take(light.sun_colour, parse_srgb));
    group.add("--sky-colour", "RRGGBB", "An even sky in place of the daylight's",
              take(light.sky_colour, parse_srgb));
    group.add("--sky-strength", "K", "Scales the sky or the environment (1)",
              take_real(light.sky_strength, 0, kStrongest));
    group.add("--emission-strength", "K", "Scales the glowing voxels (1)",
              take_real(light.emission_strength, 0, kStrongest));
    group.add("--environment", "IMAGE", "A panorama, .hdr or .exr, in place of the sun and the sky",
              take(light.environment, load_environment));
    group.add("--environment-turn", "DEG", "Turns it anticlockwise, seen from above (0)",
              take_real(light.environment_degrees, -360, 360));
    group.add_flag("--no-light-sampling", "`path` finds lights by chance alone", to.light_sampling, false);
    return group;
}

OptionGroup film_options(FilmOptions& to) {
    DevelopSettings& develop = to.develop;
    OptionGroup group{"Film"};
    group.add("--spp", "N",
              fmt::format("Samples per pixel ({} for lit, {} for path, else 1)", info(Shading::lit).samples,
                          info(Shading::path).samples),
              take_integer(to.samples, 1, 1 << 20));
    group.add("--exposure", "STOPS", "Brighten or darken the picture (0)",
              take_real(develop.exposure, -32, 32));
    add_choice(group, "--tone-map", kToneMaps, develop.tone_map);
    group.add_flag("--denoise", "Smooth the noise and keep the edges", develop.denoise);
    group.add_flag("--no-denoise", "Keep the noise, in spite of a --look", develop.denoise, false);
    group.add("--bloom", "K", "Let bright lights glow, 0 to 1 (0)", take_real(develop.bloom, 0, 1));
    group.add("--most-steps", "N", fmt::format("The hot end of the `steps` map ({})", develop.most_steps),
              take_integer(develop.most_steps, 1, kMostSteps));
    group.add("--last-pass", "N", fmt::format("The hot end of the `pass` map ({})", develop.last_pass),
              take_integer(develop.last_pass, 1, kMaxPasses - 1));
    return group;
}

OptionGroup engine_options(EngineOptions& to) {
    Engine& engine = to.engine;
    OptionGroup group{"Engine"};
    group.add("--backend", "auto|gpu|cpu", "Where to run (auto: on the GPU if there is one)",
              take_choice(to.backend, "auto|gpu|cpu"));
    group.add("--device", "N", "Which GPU; `info` lists them (0)",
              take_integer(engine.device, 0, std::numeric_limits<int>::max()));
    add_choice(group, "--schedule", kSchedules, engine.schedule);
    group.add("--in-flight", "N", fmt::format("Waves on the GPU at once, up to {} (chosen)", kMaxInFlight),
              take_integer(engine.in_flight, 1, kMaxInFlight));
    group.add("--budgets", "A,B", "A ray's steps in each pass but the last (chosen)",
              take(engine.budgets, parse_budgets));
    group.add("--slices", "N", "The fewest waves to cut the work into (chosen)",
              take_integer(engine.slices, 1, kMaxSlices));
    group.add("--block-size", "N", "Threads per CUDA block (chosen)",
              take(engine.block_size, parse_block_size));
    group.add("--refill", "on|off", "Whether the first pass refills its idle lanes (chosen)",
              [&engine](std::string_view text) { engine.refill = parse_choice(text, "on|off") == 0; });
    add_threads(group, to.threads);
    return group;
}

OptionGroup timing_options(ProfilePaths& to) {
    OptionGroup group{"Timing"};
    group.add("--timing", "F.csv|F.json", "Write a row for each step of each pass",
              take_output(to.timing, ".csv|.json"));
    group.add("--trace", "F.json", "Write a timeline that Perfetto opens", take_output(to.trace, ".json"));
    return group;
}

void add_source_space(OptionGroup& group, Space& to) {
    group.add("--source-space", "", "Use the units and axes of the scene's file, not cells",
              [&to](std::string_view) { to = Space::source; });
}

void add_smooth_normals(OptionGroup& group, Normals& to) {
    group.add("--smooth-normals", "", "Give the normal of the surface around a hit, not of its face",
              [&to](std::string_view) { to = Normals::smooth; });
}

void add_threads(OptionGroup& group, int& to) {
    group.add("--threads", "N", "The most CPU threads to use (all)", take_integer(to, 1, 4096));
}

}  // namespace voxstage
