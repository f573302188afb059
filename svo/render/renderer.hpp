#pragma once

#include <memory>
#include <span>

#include "svo/render/data_images.hpp"
#include "svo/render/job.hpp"
#include "svo/render/resident_scene.hpp"

namespace voxstage {

/// Accumulates samples of one scene on one backend. The viewer and the batch commands both use it.
/// `backend` must outlive it. Any `profile` may be null.
class Renderer {
public:
    Renderer(Backend& backend, std::shared_ptr<const Scene> scene);

    const ResidentScene& scene() const { return scene_; }

    /// Adds a sample to each pixel. The film starts afresh if `settings` differ from the last ones.
    void add_sample(const RenderSettings& settings, FrameProfile* profile = nullptr);
    /// Traces the last sample's rays again and leaves the film alone: for measuring.
    void replay(FrameProfile* profile) { backend_.run(last_job_.replay(), profile); }
    void restart() { samples_ = 0; }
    std::uint32_t samples() const { return samples_; }

    /// Writes the picture, which has the size of the last sample's film_window(), to `pixels` in the
    /// backend's memory, such as a mapped PBO.
    void develop(const DevelopSettings& settings, Rgba8* pixels, FrameProfile* profile = nullptr);

    /// Writes the picture to host memory.
    void read_pixels(const DevelopSettings& settings, std::span<Rgba8> pixels,
                     FrameProfile* profile = nullptr);

    /// Writes the picture to host memory in linear light with premultiplied alpha, as EXR holds it: exposed
    /// and denoised, but not tone mapped.
    void read_linear(const DevelopSettings& settings, std::span<glm::vec4> pixels,
                     FrameProfile* profile = nullptr);

    /// Traces the centre of each pixel of `settings.film_window()`, and leaves the film alone.
    DataImages read_data(const RenderSettings& settings, FrameProfile* profile = nullptr) {
        return trace_data_images(backend_, scene_, settings, profile);
    }

private:
    FilmView film() const { return {static_cast<glm::vec4*>(sums_.get()), settings_.film_window().size}; }

    Backend& backend_;
    ResidentScene scene_;
    RenderSettings settings_;
    SampleJob last_job_{};
    std::uint32_t samples_ = 0;
    std::size_t capacity_ = 0;  // In pixels.
    Memory sums_;
    Memory pixels_;
};

}  // namespace voxstage
