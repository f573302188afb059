#include <algorithm>

#include "api/internals.hpp"
#include "app/cli/animation.hpp"
#include "app/cli/frame_renderer.hpp"
#include "app/cli/values.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct RenderOptions {
    SceneOptions scene;
    CameraChoice camera;
    AnimationOptions animation;
    RenderSettings settings;
    FilmOptions film;
    EngineOptions engine;
    ProfilePaths profile;
    std::vector<Output> outputs;
    std::optional<int> band_rows;
    bool skip_existing = false;
    bool size_was_given = false;
    Normals normals = Normals::face;
};

Output parse_picture(std::string_view text) {
    return {Layer::picture, parse_output(text, ".png|.exr")};
}

Output parse_data_image(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw wrong_call("expected KIND=FILE, such as depth=d.npy, not '{}'", text);
    return {static_cast<Layer>(parse_choice(text.substr(0, equals), kDataLayers)),
            parse_output(text.substr(equals + 1), ".npy|.exr")};
}

/// In an animation, f.png becomes f_0000.png and so on.
std::vector<Output> outputs_of(const RenderOptions& options, int frame) {
    std::vector<Output> outputs = options.outputs;
    if (options.animation.is_still()) return outputs;
    for (Output& output : outputs) {
        std::filesystem::path& path = output.path;
        path.replace_filename(
            fmt::format("{}_{:04}{}", path.stem().string(), frame, path.extension().string()));
    }
    return outputs;
}

/// A file appears only once it is whole, so one that exists is finished.
bool is_skipped(const RenderOptions& options, int frame) {
    if (!options.skip_existing) return false;
    return std::ranges::all_of(outputs_of(options, frame),
                               [](const Output& output) { return is_regular_file(output.path); });
}

void require_render_outputs(const RenderOptions& options) {
    if (options.outputs.empty()) throw wrong_call("-o or --aov is required (see `voxstage render --help`)");
    std::vector<std::filesystem::path> paths{options.profile.timing, options.profile.trace};
    for (const Output& output : outputs_of(options, options.animation.frames().first))
        paths.push_back(output.path);
    require_outputs(paths,
                    {options.scene.source, options.animation.path_file, options.animation.cameras_file});
}

std::vector<int> frames_to_render(const RenderOptions& options, FrameRange range) {
    std::vector<int> frames;
    for (int frame = range.first; frame <= range.last; ++frame) {
        if (!is_skipped(options, frame)) frames.push_back(frame);
    }
    return frames;
}

void render_frames(const RenderOptions& options, const std::vector<int>& frames, Workspace& workspace) {
    if (is_heat_map(options.settings.shading) && !workspace.on_gpu())
        workspace.progress.warn(
            "without a GPU the heat map is modelled: 32-lane warps over the real traversal");
    const SceneData& scene = Internals::data(workspace.scene);
    const Animation animation(options.animation, options.camera, workspace.scene, options.scene.source,
                              options.settings.size);
    RenderSettings settings = options.settings;
    settings.camera = animation.camera(frames.front());

    workspace.progress.defer_signals();
    ProfileLog log(options.profile, describe_run(workspace.backend, options.engine.engine,
                                                 options.scene.source, scene, settings));
    FrameRenderer renderer(workspace,
                           {options.engine.engine, options.film, options.band_rows, options.camera.space,
                            options.normals, static_cast<int>(frames.size())},
                           options.profile.any() ? &log : nullptr);
    for (const int frame : frames) {
        if (is_skipped(options, frame)) {  // Another process has done it since.
            renderer.skip();
            continue;
        }
        settings.camera = animation.camera(frame);
        if (settings.camera.intrinsics && !options.size_was_given)
            settings.size = settings.camera.intrinsics->size;
        settings.frame = frame;
        if (options.animation.plays_scene) renderer.set_scene(animation.scene(frame));
        renderer.render(settings, outputs_of(options, frame));
    }
    renderer.finish();
    log.commit();
}

void render(RenderOptions options) {
    if (!options.animation.cameras_file.empty()) {
        options.animation.cameras =
            read_posed_cameras(options.animation.cameras_file,
                               options.size_was_given ? std::optional(options.settings.size) : std::nullopt);
        options.camera.space = Space::source;
    }
    require_render_outputs(options);
    // Loading may be long, so it waits until there is something to render, unless it takes the scene to tell.
    std::optional<Workspace> workspace;
    const auto loaded = [&]() -> Workspace& {
        return workspace ? *workspace
                         : workspace.emplace(options.animation.with_frames(options.scene), options.engine);
    };
    const int scene_frames = options.animation.lasts_as_long_as_scene() ? loaded().scene.frame_count() : 1;
    const std::vector<int> frames = frames_to_render(options, options.animation.frames(scene_frames));
    if (frames.empty()) return TerminalProgress().warn("nothing to render: every file exists");
    render_frames(options, frames, loaded());
}

}  // namespace

Command render_command() {
    const auto to = std::make_shared<RenderOptions>();
    const auto take_into_outputs = [&outputs = to->outputs](Output (*parse)(std::string_view)) {
        return [&outputs, parse](std::string_view text) { outputs.push_back(parse(text)); };
    };
    OptionGroup own{"Options"};
    own.add("-o,--output", "IMAGE", "The picture: .png, or .exr for linear light",
            take_into_outputs(parse_picture));
    own.add("--aov", "KIND=FILE", fmt::format("Data images, as .npy or .exr: {}", kDataLayers),
            take_into_outputs(parse_data_image))
        .count = Option::Count::pairs;
    add_smooth_normals(own, to->normals);
    own.add_flag("--skip-existing", "Leave out the frames whose files all exist", to->skip_existing);
    own.add("--tile-rows", "N", "Render this many rows at a time (4 megapixels' worth)",
            take_integer(to->band_rows, 1, kMaxImageSide));
    OptionGroup image = image_options(to->settings);
    Take& take_size = std::ranges::find(image.options, "--size", &Option::name)->take;
    take_size = [&given = to->size_was_given, take_size](std::string_view text) {
        take_size(text);
        given = true;
    };
    return {"render",
            "Render pictures and data images",
            {own, scene_options(to->scene), camera_options(to->camera), animation_options(to->animation),
             image, light_options(to->settings), film_options(to->film), engine_options(to->engine),
             timing_options(to->profile)},
            [to] { render(*to); }};
}

}  // namespace voxstage
