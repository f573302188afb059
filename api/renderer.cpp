#include "voxstage/renderer.hpp"

#include "api/backends.hpp"
#include "api/internals.hpp"
#include "svo/render/film/accumulator.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

struct Renderer::State {
    State(const Scene& shown, std::unique_ptr<Backend> own_backend, Engine own_engine)
        : scene(shown),
          engine(std::move(own_engine)),
          backend(std::move(own_backend)),
          where(backend->info().where) {
        film();
    }

    /// Puts the scene in the backend's memory, unless it is there.
    Accumulator& film() {
        if (!accumulator)
            accumulator = std::make_unique<Accumulator>(*backend, Internals::resident(scene, *backend));
        return *accumulator;
    }

    /// The film, if it has a picture to fill a buffer of that many pixels.
    Accumulator& film_for(std::size_t pixels) {
        if (film().samples() == 0) throw wrong_call("there is no picture before add_sample()");
        if (pixels != film().pixel_count())
            throw wrong_call("the picture has {} pixels, and the buffer {}", film().pixel_count(), pixels);
        return film();
    }

    Scene scene;
    Engine engine;
    std::unique_ptr<Backend> backend;
    Where where;
    std::unique_ptr<Accumulator> accumulator;  // Null after a scene did not fit.
};

Renderer::Renderer(const Scene& scene, BackendChoice backend, const Engine& engine)
    : state_(std::make_unique<State>(scene, make_backend(backend, engine), engine)) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const Scene& Renderer::scene() const {
    return state_->scene;
}

BackendInfo Renderer::backend() const {
    return state_->backend->info();
}

void Renderer::set_scene(const Scene& scene) {
    state_->scene = scene;
    std::unique_ptr<Accumulator> film = std::move(state_->accumulator);
    auto [data, arrays] = Internals::placement(scene, *state_->backend);
    if (film && film->scene().arrays() == arrays) {
        try {
            film->set_scene({*state_->backend, std::move(data), std::move(arrays)});
            state_->accumulator = std::move(film);
        } catch (const GpuError&) {  // NOLINT(bugprone-empty-catch): it may fit once the old copy is gone.
        }
    }
    film.reset();
    state_->film();
}

void Renderer::set_backend(BackendChoice backend) {
    *this = Renderer(state_->scene, backend, state_->engine);
}

void Renderer::set_engine(const Engine& engine) {
    if (engine == state_->engine) return;
    if (state_->where == Where::gpu && engine.device != state_->engine.device) {
        *this = Renderer(state_->scene, BackendChoice::gpu, engine);
        return;
    }
    state_->backend->configure(engine);
    state_->engine = engine;
}

void Renderer::add_sample(const RenderSettings& settings, FrameProfile* profile) {
    add_samples(settings, 1, profile);
}

void Renderer::add_samples(const RenderSettings& settings, std::uint32_t count, FrameProfile* profile) {
    state_->film().add_samples(settings, count, profile);
}

void Renderer::replay_sample(FrameProfile* profile) {
    if (samples() == 0) throw wrong_call("there is no sample to replay before add_sample()");
    state_->film().replay(profile);
}

void Renderer::restart() {
    if (state_->accumulator) state_->accumulator->restart();
}

std::uint32_t Renderer::samples() const {
    return state_->accumulator ? state_->accumulator->samples() : 0;
}

void Renderer::read_pixels(std::span<Rgba8> pixels, const DevelopSettings& develop, FrameProfile* profile) {
    state_->film_for(pixels.size()).read_pixels(develop, pixels, profile);
}

void Renderer::read_pixels(std::span<Rgba8> pixels, CudaStream stream, const DevelopSettings& develop,
                           FrameProfile* profile) {
    Accumulator& film = state_->film_for(pixels.size());
    require_on_gpu(backend(), pixels.data(), alignof(Rgba8), "pixels");
    const StreamScope scope(*state_->backend, stream);
    film.develop(develop, pixels.data(), profile);
}

void Renderer::read_linear(std::span<glm::vec4> pixels, const DevelopSettings& develop,
                           FrameProfile* profile) {
    state_->film_for(pixels.size()).read_linear(develop, pixels, profile);
}

DataImages Renderer::read_data(const RenderSettings& settings, FrameProfile* profile) {
    return read_data_in(Space::cells, settings, Normals::face, profile);
}

DataImages Renderer::read_data_in(Space space, const RenderSettings& settings, Normals normals,
                                  FrameProfile* profile) {
    return state_->film().read_data(settings, space, normals, profile);
}

Backend& Internals::backend(Renderer& renderer) {
    return *renderer.state_->backend;
}

void Internals::find_lanes(Renderer& renderer, const RenderSettings& settings, std::uint32_t count,
                           FrameProfile& profile) {
    renderer.state_->film().find_lanes(settings, count, profile);
}

void Internals::set_backend(Renderer& renderer, std::unique_ptr<Backend> backend) {
    const Engine engine{.device = backend->info().cuda_device};
    renderer.state_ = std::make_unique<Renderer::State>(renderer.scene(), std::move(backend), engine);
}

}  // namespace voxstage
