#include "app/viewer/output/command_line.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "app/common/material_text.hpp"
#include "app/common/utf8.hpp"

namespace voxstage::viewer {
namespace {

std::string shell_word(const std::string& word) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("_-+.,:/").find(c) != std::string_view::npos;
    };
    if (std::ranges::all_of(word, plain)) return word;
    // The clipboard holds UTF-8, so other bytes go as the escapes that the shell reads in $'...'.
    const bool escapes = as_utf8(word) != word;
    std::string result = escapes ? "$'" : "'";
    for (const char c : word) {
        if (escapes && (c == '\'' || c == '\\')) result += '\\';
        result += c == '\'' && !escapes ? std::string("'\\''") : std::string(1, c);
    }
    return as_utf8(result) + "'";
}

/// Numbers have just the digits that read back as the same number.
template <class T>
std::string word(const T& value) {
    return shell_word(fmt::format("{}", value));
}

template <class T>
std::string word(glm::vec<3, T> v) {
    return fmt::format("{},{},{}", v.x, v.y, v.z);
}

std::string hex(glm::vec3 colour) {
    const glm::ivec3 bytes(colour * 255.0F + 0.5F);
    return fmt::format("{:02x}{:02x}{:02x}", bytes.x, bytes.y, bytes.z);
}

struct Command {
    void flag(std::string_view option, bool on = true) {
        if (on) line += fmt::format(" {}", option);
    }
    template <class T>
    void add(std::string_view option, const T& value) {
        line += fmt::format(" {} {}", option, word(value));
    }
    template <class T>
    void add(std::string_view option, const T& value, const std::type_identity_t<T>& usual) {
        if (value != usual) add(option, value);
    }

    std::string line;
};

void add_scene(Command& command, const LoadOptions& load) {
    const LoadOptions usual;
    if (load.voxel_size) command.add("--voxel-size", *load.voxel_size);
    if (!load.voxel_size) command.add("--resolution", load.resolution, usual.resolution);
    if (load.up) command.add("--up", load.up == UpAxis::y ? 'y' : 'z');
    command.flag("--solid", load.solid);
    command.add("--grid", load.grid, usual.grid);
    command.add("--threshold", load.threshold, usual.threshold);
    if (load.scene_frame) command.add("--scene-frame", *load.scene_frame);
    if (load.block_cells) command.add("--block-cells", *load.block_cells);
    for (const std::filesystem::path& pack : load.resource_packs)
        command.add("--resource-pack", pack.string());
    if (load.area) command.add("--area", fmt::to_string(fmt::join(*load.area, ",")));
    if (load.heights) command.add("--heights", fmt::to_string(fmt::join(*load.heights, ",")));
    command.add("--dimension", load.dimension, usual.dimension);
    for (const MaterialChoice& material : load.materials) command.add("--material", spell_out(material));
}

void add_camera(Command& command, const Camera& camera) {
    command.add("--eye", camera.eye);
    command.add("--target", camera.target);
    command.add("--roll", camera.roll_degrees, 0);
    if (camera.ortho_height > 0) return command.add("--ortho", camera.ortho_height);
    command.add("--fov", camera.fov_degrees, Camera().fov_degrees);
    command.add("--aperture", camera.aperture, 0);
    if (camera.aperture > 0) command.add("--focus", camera.focus_distance, 0);
}

void add_image(Command& command, const RenderSettings& render) {
    const RenderSettings usual;
    command.add("--size", fmt::format("{}x{}", render.size.x, render.size.y));
    command.add("--shading", info(render.shading).name, info(usual.shading).name);
    command.add("--seed", render.seed, usual.seed);
    command.add("--bounces", render.bounces, usual.bounces);
    command.flag("--transparent", render.transparent_background);
    command.flag("--lod", render.level_of_detail);
    command.flag("--heat-of-bounce", render.heat_of_bounce);
    command.flag("--no-light-sampling", !render.light_sampling);
    const bool tinted = render.ground.colour != usual.ground.colour;
    command.flag("--ground", render.ground.enabled && !tinted);
    if (render.ground.enabled && tinted) command.add("--ground-colour", hex(render.ground.colour));
    const Background& behind = render.background;
    command.flag("--shadow-catcher", render.ground.enabled && render.ground.catches_shadows &&
                                         (behind.enabled || render.transparent_background));
    if (behind.enabled) command.add("--background", hex(behind.top) + ',' + hex(behind.bottom));
    command.add("--fog", render.fog.depth, 0);
    if (render.fog.depth > 0 && render.fog.colour) command.add("--fog-colour", hex(*render.fog.colour));
    command.add("--edges", render.edges, 0);
    command.flag("--clear-glass", render.clear_glass && render.shading == Shading::lit);
    command.flag("--clay", render.clay);
    if (render.cutaway.enabled)
        command.add("--cutaway", fmt::format("{},{}", word(render.cutaway.normal), render.cutaway.offset));
}

void add_light(Command& command, const Lighting& light) {
    const Lighting usual;
    command.add("--sun", light.sun_direction, usual.sun_direction);
    command.add("--sun-size", light.sun_size_degrees, usual.sun_size_degrees);
    command.add("--sun-strength", light.sun_strength, usual.sun_strength);
    command.add("--sun-colour", hex(light.sun_colour), hex(usual.sun_colour));
    if (light.sky_colour) command.add("--sky-colour", hex(*light.sky_colour));
    command.add("--sky-strength", light.sky_strength, usual.sky_strength);
    command.add("--emission-strength", light.emission_strength, usual.emission_strength);
    command.add("--environment-turn", light.environment_degrees, usual.environment_degrees);
}

void add_film(Command& command, const DevelopSettings& develop) {
    const DevelopSettings usual;
    command.add("--exposure", develop.exposure, usual.exposure);
    command.add("--tone-map", info(develop.tone_map).name, info(usual.tone_map).name);
    command.flag("--denoise", develop.denoise);
    command.add("--bloom", develop.bloom, 0);
    command.add("--most-steps", develop.most_steps, usual.most_steps);
    command.add("--last-pass", develop.last_pass, usual.last_pass);
}

void add_engine(Command& command, const Engine& engine) {
    command.add("--schedule", name(engine.schedule), name(Engine().schedule));
    command.add("--budgets", fmt::format("{}", fmt::join(engine.budgets, ",")), "");
    command.add("--slices", engine.slices, 0);
    command.add("--in-flight", engine.in_flight, 0);
    command.add("--device", engine.device, 0);
    command.add("--block-size", engine.block_size, 0);
    if (engine.refill) command.add("--refill", std::string_view(*engine.refill ? "on" : "off"));
}

}  // namespace

std::string render_command(const ViewerOptions& view) {
    Command command{"voxstage render " +
                    word(view.source.starts_with('-') ? "./" + view.source : view.source)};
    add_scene(command, view.load);
    add_camera(command, view.picture.render.camera);
    add_image(command, view.picture.render);
    add_light(command, view.picture.render.lighting);
    command.add("--environment", view.picture.environment, "");
    if (view.picture.samples) command.add("--spp", *view.picture.samples);
    add_film(command, view.picture.develop);
    add_engine(command, view.picture.engine);
    return command.line + " -o picture.png";
}

}  // namespace voxstage::viewer
