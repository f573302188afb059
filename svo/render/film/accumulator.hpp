#pragma once

#include <memory>
#include <span>

#include "svo/render/film/data_images.hpp"
#include "svo/render/film/histories.hpp"
#include "svo/render/resident_scene.hpp"

namespace voxstage {

/// Accumulates samples of one scene on one backend, which must outlive it. It is the film of a Renderer.
/// Any `profile` may be null. A picture has the size of the last sample's film_window().
class Accumulator {
public:
    Accumulator(Backend& backend, ResidentScene scene);
    Accumulator(Backend& backend, std::shared_ptr<const SceneData> scene)
        : Accumulator(backend, ResidentScene(backend, std::move(scene))) {}

    const ResidentScene& scene() const { return scene_; }
    /// Empties the film, and keeps its memory.
    void set_scene(ResidentScene scene);

    /// Adds samples to each pixel. The film starts afresh if `settings` differ from the last ones.
    /// Throws UsageError if one of them is out of range.
    void add_samples(const RenderSettings& settings, std::uint32_t count, FrameProfile* profile = nullptr);
    /// Adds the lanes of the first `count` samples to `profile`. It leaves the film empty.
    void find_lanes(const RenderSettings& settings, std::uint32_t count, FrameProfile& profile);
    /// Traces the last sample's rays again and leaves the film alone: for measuring.
    void replay(FrameProfile* profile) { run(last_job_.replay(), profile); }
    void restart() { samples_ = 0; }
    std::uint32_t samples() const { return samples_; }
    std::size_t pixel_count() const { return last_job_.pixel_count(); }

    /// Writes the picture to `pixels` in the backend's memory, such as a mapped PBO.
    void develop(const DevelopSettings& settings, Rgba8* pixels, FrameProfile* profile = nullptr);

    /// Writes the picture to host memory.
    void read_pixels(const DevelopSettings& settings, std::span<Rgba8> pixels,
                     FrameProfile* profile = nullptr);

    /// Writes the picture to host memory in linear light with premultiplied alpha, as EXR holds it: exposed
    /// and denoised, but not tone mapped. A heat map gives its figures.
    void read_linear(const DevelopSettings& settings, std::span<glm::vec4> pixels,
                     FrameProfile* profile = nullptr);

    /// Traces the centre of each pixel of `settings.film_window()`, and leaves the film alone.
    DataImages read_data(const RenderSettings& settings, Space space = Space::cells,
                         Normals normals = Normals::face, FrameProfile* profile = nullptr) {
        return trace_data_images(backend_, scene_, settings, space, normals, profile);
    }

private:
    void run(const SampleJob& job, FrameProfile* profile);
    SampleJob make_job(const RenderSettings& settings);
    Beams find_beams(const SampleJob& job);
    EnvironmentView share_environment(const Lighting& lighting);
    FilmView reserve_film(Window window);
    void dress(SampleJob& job, const RenderSettings& settings);
    DevelopJob make_job(const DevelopSettings& settings);
    void run(const DevelopJob& job, FrameProfile* profile);

    Backend& backend_;
    ResidentScene scene_;
    Memory srgb_;
    Memory clay_colours_;
    Memory clay_materials_;
    std::shared_ptr<const Environment> environment_;
    Memory environment_radiance_;
    Memory environment_sums_;

    RenderSettings settings_;
    std::uint32_t samples_ = 0;
    SampleJob last_job_{};
    Block film_block_;
    Block beam_block_;
    Block denoise_block_;
    Block bloom_block_;
    Block picture_block_;
    Histories histories_;
};

}  // namespace voxstage
