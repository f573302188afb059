#pragma once

#include "svo/render/camera/pixel_order.hpp"
#include "svo/render/film/film.hpp"
#include "svo/render/light/lamp_sampler.hpp"
#include "svo/render/light/sampler.hpp"
#include "svo/render/light/sky.hpp"
#include "svo/render/settings.hpp"
#include "svo/scene/palette.hpp"

namespace voxstage {

/// All that the stages read to add one sample to each pixel. Plain data: kernels get it by value.
struct SampleJob {
    TraceScene scene;
    Palette palette;
    const LampNode* lamps = nullptr;     // Null if there are none to sample.
    const Attribute* blended = nullptr;  // Of the nodes above the leaves, for the level of detail.
    CameraRays camera;                   // Over the whole image.
    Sky sky;
    Ground ground;                // With a linear colour.
    Cutaway cutaway;              // With a unit normal, as camera/cutaway.hpp needs.
    glm::vec2 depth_range{0, 1};  // From the eye to the nearest and the farthest point of the scene's box.
    float emission_strength = 1;
    Shading shading = Shading::lit;
    Query camera_query = Query::closest;
    bool has_glass = false;
    bool has_emission = false;
    bool transparent_background = false;
    bool light_sampling = true;
    bool heat_of_bounce = false;
    int bounces = 0;
    std::uint32_t seed = 0;         // Differs from frame to frame.
    std::uint32_t sample = 0;       // The first,
    std::uint32_t sample_bits = 0;  // of 2^sample_bits.
    FilmView film;

    SVO_HOST_DEVICE std::uint32_t sample_count() const { return 1U << sample_bits; }
    std::uint32_t pixel_count() const { return film.size.x * film.size.y; }

    /// The same rays again, leaving the film alone: for counting lanes.
    SampleJob replay() const {
        SampleJob job = *this;
        job.film = {.size = film.size, .origin = film.origin};
        return job;
    }

    /// The pixel of the film that a camera ray goes through.
    SVO_HOST_DEVICE glm::ivec2 pixel(std::uint32_t ray) const { return pixel_of_ray(ray, film.size); }

    SVO_HOST_DEVICE FilmPixel film_at(glm::ivec2 pixel) const {
        return {film, film.index(pixel), sample == 0};
    }

    /// A pixel's random numbers. They depend on its place in the whole image, so a window gets the same ones.
    SVO_HOST_DEVICE Sampler sampler_at(glm::ivec2 pixel) const {
        const glm::uvec2 place = film.origin + pixel;
        return {mix_bits(seed ^ mix_bits(place.y << 16 | place.x)), sample};
    }
};

/// The denoiser's working arrays, each with a place for every pixel of the film.
struct DenoiseBuffers {
    static constexpr std::size_t kBytesPerPixel = 4 * sizeof(Quad);

    Quad* positions = nullptr;
    Quad* normals = nullptr;
    Quad* front = nullptr;
    Quad* back = nullptr;
};

/// Turns the film into `pixels` or into `linear`, whichever is not null.
struct DevelopJob {
    FilmView film;
    CameraRays camera;
    std::uint32_t samples = 0;
    Shading shading = Shading::lit;
    bool transparent_background = false;
    DevelopSettings settings;  // `denoise` is set only where it applies.
    DenoiseBuffers denoise;
    Rgba8* pixels = nullptr;
    Quad* linear = nullptr;
};

/// The camera rays [first, first + count), in the order of pixel_order.hpp.
struct PixelBatch {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

}  // namespace voxstage
