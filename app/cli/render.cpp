#include "app/cli/values.hpp"
#include "app/cli/workspace.hpp"
#include "svo/io/image_png.hpp"
#include "svo/render/renderer.hpp"

namespace voxstage {
namespace {

struct RenderOptions {
    SceneOptions scene;
    CameraChoice camera;
    ImageOptions image;
    EngineOptions engine;
    ProfilePaths profile;
    std::filesystem::path output;
    int samples = 0;  // 0: the shading's own number.
};

void render(const RenderOptions& options) {
    for (const auto& path : {options.output, options.profile.timing, options.profile.trace})
        require_output(path);
    Workspace workspace(options.scene, options.engine);
    RenderSettings settings = options.image.render;
    settings.camera = choose_camera(*workspace.scene, options.scene.source,
                                    1.0 * settings.size.x / settings.size.y, options.camera);
    Renderer renderer(*workspace.backend, workspace.scene);
    ProfileLog log(options.profile, describe_run(*workspace.backend, options.engine.engine,
                                                 options.scene.source, *workspace.scene, settings));
    if (options.profile.any()) {
        renderer.add_sample(settings);
        renderer.restart();
    }
    const int samples = options.samples > 0 ? options.samples : info(settings.shading).samples;
    for (int sample = 0; sample < samples; ++sample) {
        workspace.progress.report("rendering", 1.0 * sample / samples);
        FrameProfile profile{.count_lanes = workspace.on_gpu()};
        renderer.add_sample(settings, options.profile.any() ? &profile : nullptr);
        log.add(std::move(profile));
    }
    std::vector<Rgba8> pixels(settings.size.x * settings.size.y);
    renderer.read_pixels(options.image.develop, pixels);
    write_png(options.output, settings.size, pixels);
    log.commit();
}

}  // namespace

Command render_command() {
    const auto to = std::make_shared<RenderOptions>();
    const OptionGroup own{"Options",
                          {
                              {"-o,--output", "IMAGE", "The picture: .png", take_output(to->output, ".png"),
                               Option::Count::required},
                              {"--spp", "N", "Samples per pixel", take_integer(to->samples, 1, 1 << 20)},
                          }};
    return {"render",
            "Render pictures and data images",
            {own, scene_options(to->scene), camera_options(to->camera), image_options(to->image),
             light_options(to->image), engine_options(to->engine), timing_options(to->profile)},
            [to] { render(*to); }};
}

}  // namespace voxstage
