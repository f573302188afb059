#include <algorithm>
#include <cctype>

#include "api/internals.hpp"
#include "app/cli/animation.hpp"
#include "app/cli/frame_renderer.hpp"
#include "app/cli/values.hpp"
#include "svo/io/core/text.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

struct RenderOptions {
    SceneOptions scene;
    CameraChoice camera;
    LookOptions look;
    AnimationOptions animation;
    RenderSettings settings;
    FilmOptions film;
    EngineOptions engine;
    ProfilePaths profile;
    std::vector<Output> outputs;
    std::optional<int> band_rows;
    double frames_per_second = 30;
    bool skip_existing = false;
    bool size_was_given = false;
    Normals normals = Normals::face;
};

Output parse_picture(std::string_view text) {
    return {Layer::picture, parse_output(text, ".png|.jpg|.jpeg|.exr|.gif|.mp4")};
}

Output parse_data_image(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw wrong_call("expected KIND=FILE, such as depth=d.npy, not '{}'", text);
    return {static_cast<Layer>(parse_choice(text.substr(0, equals), kDataLayers)),
            parse_output(text.substr(equals + 1), ".npy|.exr")};
}

/// f%03d.png becomes f007.png, and f.png becomes f_0007.png.
std::string frame_name(const std::filesystem::path& path, int frame) {
    std::string name = path.filename().string();
    for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const std::size_t end = name.find_first_not_of("0123456789", at + 1);
        if (end > at + 3 || name[end] != 'd') continue;
        if (name[at + 1] != '0' && std::isalpha(static_cast<unsigned char>(name[end + 1])) != 0)
            continue;  // 50%done
        const int digits = parse_number<int>(name.substr(at + 1, end - at - 1)).value_or(1);
        return name.replace(at, end + 1 - at, fmt::format("{:0{}}", frame, digits));
    }
    return fmt::format("{}_{:04}{}", path.stem().string(), frame, path.extension().string());
}

std::vector<Output> outputs_of(const RenderOptions& options, int frame) {
    std::vector<Output> outputs = options.outputs;
    for (Output& output : outputs) {
        if (!options.animation.is_still() && !is_video(output.path))
            output.path.replace_filename(frame_name(output.path, frame));
    }
    return outputs;
}

/// A file appears only once it is whole, so one that exists is finished.
bool is_skipped(const RenderOptions& options, int frame) {
    if (!options.skip_existing) return false;
    return std::ranges::all_of(outputs_of(options, frame),
                               [](const Output& output) { return is_regular_file(output.path); });
}

void require_video_fits(const RenderOptions& options, const std::filesystem::path& video) {
    constexpr double kFastestGif = 50;  // Players slow a faster one down.
    if (has_extension(video, ".gif") && options.frames_per_second > kFastestGif)
        throw wrong_call("--fps: a GIF has at most {} frames a second; try an .mp4", kFastestGif);
    if (options.skip_existing && options.outputs.size() > 1)
        throw wrong_call("--skip-existing would leave frames out of {}; render its --aov apart",
                         video.string());
    require_ffmpeg(video);
}

void require_render_outputs(const RenderOptions& options) {
    if (options.outputs.empty())
        throw wrong_call("-o or --aov is required, such as -o picture.png (see `voxstage render --help`)");
    std::vector<std::filesystem::path> paths{options.profile.timing, options.profile.trace};
    for (const Output& output : outputs_of(options, options.animation.frames().first)) {
        paths.push_back(output.path);
        if (is_video(output.path)) require_video_fits(options, output.path);
    }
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

/// Once the look is known.
void require_picture_fits(const RenderOptions& options) {
    if (options.band_rows && needs_whole_frames(options.settings, options.film.develop))
        throw wrong_call("--tile-rows: --temporal and bloom need the whole picture; try --bloom 0");
    for (const Output& output : options.outputs) {
        const bool keeps_alpha = !is_jpeg(output.path) && !has_extension(output.path, ".mp4");
        if (options.settings.transparent_background && !keeps_alpha)
            throw wrong_call(
                "{}: this format has no transparency; write a .png, or give a --background in place of it",
                output.path.string());
    }
}

/// With --temporal, a frame whose predecessor was not rendered gets some unseen ones, to be as clean as the
/// rest.
void lead_in(FrameRenderer& renderer, const Animation& animation, RenderSettings settings, int frame) {
    constexpr int kLeadFrames = 12;
    for (int earlier = frame - kLeadFrames; earlier < frame; ++earlier) {
        settings.camera = animation.camera(earlier);
        settings.frame = earlier;
        renderer.rehearse(settings);
    }
}

void render_frames(RenderOptions& options, const std::vector<int>& frames, Workspace& workspace) {
    const SceneData& scene = Internals::data(workspace.scene);
    const Animation animation(options.animation, options.camera, workspace.scene, options.scene.source,
                              options.settings.size);
    options.settings.camera = animation.camera(0);
    options.look.apply(scene, options.settings, options.film.develop);
    require_picture_fits(options);
    RenderSettings settings = options.settings;
    settings.camera = animation.camera(frames.front());
    if (is_heat_map(settings.shading) && !workspace.on_gpu())
        workspace.progress.warn(
            "without a GPU the heat map is modelled: 32-lane warps over the real traversal");

    workspace.progress.defer_signals();
    ProfileLog log(options.profile, describe_run(workspace.backend, options.engine.engine,
                                                 options.scene.source, scene, settings));
    FrameRenderer renderer(workspace,
                           {options.engine.engine, options.film, options.band_rows, options.camera.space,
                            options.normals, static_cast<int>(frames.size()), options.frames_per_second},
                           options.profile.any() ? &log : nullptr);
    const bool reuses = settings.temporal != Temporal::off && !options.animation.is_still() &&
                        workspace.scene.frame_count() == 1;
    std::optional<int> last;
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
        if (reuses && std::exchange(last, frame) != frame - 1) lead_in(renderer, animation, settings, frame);
        renderer.render(settings, outputs_of(options, frame));
    }
    renderer.finish();
    log.commit();
}

void render(RenderOptions& options) {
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
    own.add("-o,--output", "IMAGE",
            "The picture: .png, .jpg, or .exr for linear light. Frames are numbered,\nas %03d says; a .gif "
            "or an .mp4 holds them all",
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
    OptionGroup animation = animation_options(to->animation);
    animation.add("--fps", "N", "Frames a second of a .gif or an .mp4 (30)",
                  take_real(to->frames_per_second, 0.1, 240));
    animation.add("--temporal", "", "Reuse each frame's light in the next, so that few samples will do",
                  [&settings = to->settings](std::string_view) { settings.temporal = Temporal::on; });
    LookOptions& look = to->look;
    return {"render",
            "Render pictures and data images",
            {own, scene_options(to->scene), look.group(to->camera), camera_options(to->camera), animation,
             look.over_look(image), look.over_look(light_options(to->settings)),
             look.over_look(film_options(to->film)), minecraft_options(to->scene.load),
             engine_options(to->engine), timing_options(to->profile)},
            [to] { render(*to); },
            "  voxstage render castle.vox --look studio -o castle.png\n"
            "  voxstage render castle.vox --look golden-hour --view iso -o castle.jpg\n"
            "  voxstage render castle.vox --look day --turntable 120 --temporal --spp 4 -o castle.mp4\n"
            "  voxstage render scan.ply --aov depth=depth.npy\n"};
}

}  // namespace voxstage
