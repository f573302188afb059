#include "svo/render/renderer.hpp"

#include <glm/geometric.hpp>

#include "svo/util/error.hpp"

namespace voxstage {

Renderer::Renderer(Backend& backend, std::shared_ptr<const Scene> scene)
    : backend_(backend), scene_(backend, std::move(scene)) {}

void Renderer::add_sample(const RenderSettings& settings, FrameProfile* profile) {
    const glm::ivec2 size = settings.size;
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kMaxImageSide) {
        throw UsageError("an image has 1 to {} pixels per side, not {}x{}", kMaxImageSide, size.x, size.y);
    }
    if (const std::size_t pixels = settings.film_window().size.x * settings.film_window().size.y;
        pixels > capacity_) {
        sums_ = backend_.allocate(pixels * sizeof(glm::vec4));
        pixels_ = backend_.allocate(pixels * sizeof(Rgba8));
        capacity_ = pixels;
    }
    if (settings != settings_) restart();
    settings_ = settings;

    SampleJob job{.scene = scene_.view(),
                  .materials = scene_.materials(),
                  .camera = camera_rays(settings.camera, size),
                  .shading = settings.shading == Shading::path ? Shading::lit : settings.shading,
                  .lighting = {settings.lighting.sun_direction},
                  .seed = settings.seed,
                  .frame = settings.frame,
                  .sample = samples_,
                  .film = film()};
    job.camera.centre -= settings.film_window().origin;
    job.lighting.sun_direction = glm::normalize(job.lighting.sun_direction);
    backend_.run(job, profile);
    last_job_ = job;
    ++samples_;
}

void Renderer::develop(const DevelopSettings& settings, Rgba8* pixels, FrameProfile* profile) {
    backend_.run(DevelopJob{film(), samples_, settings_.shading, settings, pixels}, profile);
}

void Renderer::read_pixels(const DevelopSettings& settings, std::span<Rgba8> pixels, FrameProfile* profile) {
    develop(settings, static_cast<Rgba8*>(pixels_.get()), profile);
    backend_.download(std::as_writable_bytes(pixels), pixels_.get());
}

void Renderer::read_linear(const DevelopSettings& settings, std::span<glm::vec4> pixels, FrameProfile*) {
    backend_.download(std::as_writable_bytes(pixels), sums_.get());
    const glm::vec4 scale = glm::vec4(glm::vec3(exp2f(settings.exposure)), 1) / static_cast<float>(samples_);
    for (glm::vec4& pixel : pixels) pixel *= scale;
}

}  // namespace voxstage
