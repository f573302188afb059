#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <glm/vec4.hpp>

#include "voxstage/engine.hpp"
#include "voxstage/image.hpp"
#include "voxstage/scene.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

/// Gathers samples of a scene on a film, and develops that into pictures. For one thread at a time.
///
/// A picture has exactly the pixels of the last sample's film_window(), row by row from the top. With a
/// `profile`, the steps are timed and appended to it.
class VOXSTAGE_API Renderer {
public:
    /// Puts the scene on the GPU, unless another renderer or a caster has it there.
    explicit Renderer(const Scene& scene, BackendChoice backend = BackendChoice::automatic,
                      const Engine& engine = {});
    /// What is left behind can only be assigned to or destroyed.
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    const Scene& scene() const;
    BackendInfo backend() const;

    /// Shows another scene, on an empty film. For an edit or another frame of the old one, mostly only what
    /// the GPU lacks is sent. Otherwise the old one leaves first, so the two need not fit together. After a
    /// GpuError the renderer has the new scene, and set_backend() can take it to the CPU.
    void set_scene(const Scene& scene);
    /// Keeps the scene and the engine, and empties the film. If it throws, nothing has changed.
    void set_backend(BackendChoice backend);
    /// Keeps the film, unless the engine takes the renderer to another GPU. If it throws, nothing has
    /// changed.
    void set_engine(const Engine& engine);

    /// Adds a sample to each pixel, and waits for it. The film starts afresh when `settings` change.
    void add_sample(const RenderSettings& settings, FrameProfile* profile = nullptr);
    /// Gives the picture of `count` such calls, and on the GPU much sooner: the samples are in flight
    /// together, and those of a pixel share a warp. Multiples of kSamplesAtOnce are fastest.
    void add_samples(const RenderSettings& settings, std::uint32_t count, FrameProfile* profile = nullptr);
    /// For measuring: traces the last samples that went together again with the present engine, and leaves
    /// the film alone.
    void replay_sample(FrameProfile* profile = nullptr);
    void restart();
    std::uint32_t samples() const;

    /// Writes the picture to host memory.
    void read_pixels(std::span<Rgba8> pixels, const DevelopSettings& develop = {},
                     FrameProfile* profile = nullptr);

    /// Writes it to device memory, such as a mapped pixel buffer, on `stream` as a RayCaster does.
    void read_pixels(std::span<Rgba8> pixels, CudaStream stream, const DevelopSettings& develop = {},
                     FrameProfile* profile = nullptr);

    /// Writes it to host memory in linear light with premultiplied alpha: exposed and denoised, but not tone
    /// mapped. A heat map gives its figures.
    void read_linear(std::span<glm::vec4> pixels, const DevelopSettings& develop = {},
                     FrameProfile* profile = nullptr);

    /// Traces the centre of each pixel, and leaves the film alone.
    DataImages read_data(const RenderSettings& settings, FrameProfile* profile = nullptr);
    /// With Space::source, the depths and the normals are in that. The camera is in cells all the same.
    DataImages read_data_in(Space space, const RenderSettings& settings, Normals normals = Normals::face,
                            FrameProfile* profile = nullptr);

private:
    friend struct Internals;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace voxstage
