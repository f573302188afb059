#include "voxstage/renderer.hpp"

#include "api/backends.hpp"
#include "api/internals.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

struct Renderer::State {
    State(const Scene& source, BackendChoice choice, const Engine& engine)
        : backend(make_backend(choice, engine)),
          where(backend->info().where),
          scene(Internals::resident(source, *backend)),
          accumulator(*backend, *scene) {}

    void require_picture(std::size_t pixels) const {
        if (accumulator.samples() == 0) throw wrong_call("there is no picture before add_sample()");
        if (pixels != accumulator.pixel_count())
            throw wrong_call("the picture has {} pixels, and the buffer {}", accumulator.pixel_count(),
                             pixels);
    }

    std::unique_ptr<Backend> backend;
    Where where;
    std::shared_ptr<const ResidentScene> scene;
    Accumulator accumulator;
};

Renderer::Renderer(const Scene& scene, BackendChoice backend, const Engine& engine)
    : state_(std::make_unique<State>(scene, backend, engine)) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

BackendInfo Renderer::backend() const {
    return state_->backend->info();
}

void Renderer::add_sample(const RenderSettings& settings, FrameProfile* profile) {
    state_->accumulator.add_sample(settings, profile);
}

void Renderer::restart() {
    state_->accumulator.restart();
}

std::uint32_t Renderer::samples() const {
    return state_->accumulator.samples();
}

void Renderer::read_pixels(std::span<Rgba8> pixels, const DevelopSettings& develop, FrameProfile* profile) {
    state_->require_picture(pixels.size());
    state_->accumulator.read_pixels(develop, pixels, profile);
}

void Renderer::read_pixels(std::span<Rgba8> pixels, CudaStream stream, const DevelopSettings& develop,
                           FrameProfile* profile) {
    state_->require_picture(pixels.size());
    require_on_gpu(state_->where, pixels.data(), alignof(Rgba8), "pixels");
    const StreamScope scope(*state_->backend, stream);
    state_->accumulator.develop(develop, pixels.data(), profile);
}

void Renderer::read_linear(std::span<glm::vec4> pixels, const DevelopSettings& develop,
                           FrameProfile* profile) {
    state_->require_picture(pixels.size());
    state_->accumulator.read_linear(develop, pixels, profile);
}

DataImages Renderer::read_data(const RenderSettings& settings, FrameProfile* profile) {
    return state_->accumulator.read_data(settings, profile);
}

Backend& Internals::backend(Renderer& renderer) {
    return *renderer.state_->backend;
}

Accumulator& Internals::accumulator(Renderer& renderer) {
    return renderer.state_->accumulator;
}

}  // namespace voxstage
