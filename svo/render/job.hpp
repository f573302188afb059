#pragma once

#include "svo/render/camera/beams.hpp"
#include "svo/render/camera/past_camera.hpp"
#include "svo/render/camera/pixel_order.hpp"
#include "svo/render/film/film.hpp"
#include "svo/render/light/lamp_sampler.hpp"
#include "svo/render/light/sampler.hpp"
#include "svo/render/light/sky.hpp"
#include "svo/render/settings.hpp"
#include "svo/scene/palette.hpp"
#include "svo/schedule/slice.hpp"

namespace voxstage {

/// What an item of a wave stands for.
struct PixelSample {
    glm::ivec2 pixel;  // Of the film.
    std::uint32_t sample;
};

/// Haze over camera rays.
struct Haze {
    float per_cell = 0;
    float over_sky = 0;  // Its depth straight up.
    glm::vec3 colour{0};
    bool has_colour = false;  // Otherwise it has the sky's.
};

/// All that the stages read to add some samples to each pixel. Plain data: kernels get it by value.
struct SampleJob {
    TraceScene scene;
    Palette palette;
    const LampNode* lamps = nullptr;     // Null if there are none to sample.
    const Attribute* blended = nullptr;  // Of the nodes above the leaves, for the level of detail,
    std::uint32_t first_blended = 0;     // from this id on.
    CameraRays camera;                   // Over the whole image.
    Sky sky;
    Ground ground;                // With a linear colour.
    Cutaway cutaway;              // With a unit normal, as camera/cutaway.hpp needs.
    glm::vec2 depth_range{0, 1};  // From the eye to the nearest and the farthest point of the scene's box.
    float emission_strength = 1;
    float occlusion_reach = 1;  // Of `lit`, in cells.
    Haze haze;
    float edges = 0;
    float caught_scale =
        0;  // Above 0 the ground catches shadows, and this makes its light 1 where it has none.
    Shading shading = Shading::lit;
    Query camera_query = Query::closest;
    bool has_glass = false;
    bool clear_glass = false;  // In `lit`, paths take over the camera rays that meet glass.
    bool has_emission = false;
    bool transparent_background = false;
    bool light_sampling = true;
    bool heat_of_bounce = false;
    int bounces = 0;
    glm::vec2 first_aim{0.5F};      // Where in its pixel sample 0 looks.
    std::uint32_t seed = 0;         // Differs from frame to frame.
    std::uint32_t sample = 0;       // The first,
    std::uint32_t sample_bits = 0;  // of 2^sample_bits.
    FilmView film;
    Beams beams{};

    // Of one wave, filled in by wave_of():
    Slice pixels{};        // In the order of pixel_order.hpp.
    FilmView wave_film{};  // Where its stages write: the film itself, or with several samples a place for
                           // each item.

    SVO_HOST_DEVICE std::uint32_t sample_count() const { return 1U << sample_bits; }
    std::uint32_t pixel_count() const { return film.size.x * film.size.y; }

    /// The same rays again, leaving the film alone: for counting lanes.
    SampleJob replay() const {
        SampleJob job = *this;
        job.film = {.size = film.size, .origin = film.origin};
        return job;
    }

    SVO_HOST_DEVICE std::uint32_t item_count() const { return pixels.count << sample_bits; }

    /// The samples of a pixel are neighbours, so they share a warp: their rays hardly diverge until they
    /// bounce.
    SVO_HOST_DEVICE PixelSample sample_of(std::uint32_t item) const {
        return {pixel_of_ray(pixels.first + (item >> sample_bits), film.size),
                sample + (item & (sample_count() - 1))};
    }

    /// An item's place in `wave_film`.
    SVO_HOST_DEVICE std::uint32_t film_index(std::uint32_t item, glm::ivec2 pixel) const {
        return sample_bits == 0 ? film.index(pixel) : item;
    }
    SVO_HOST_DEVICE std::uint32_t film_index(std::uint32_t item) const {
        return sample_bits == 0 ? film.index(sample_of(item).pixel) : item;
    }

    SVO_HOST_DEVICE FilmPixel film_at(std::uint32_t index) const {
        return {wave_film, index, sample == 0 || sample_bits != 0};
    }

    /// The random numbers depend on the pixel's place in the whole image, so a window gets the same ones.
    SVO_HOST_DEVICE Sampler sampler_at(PixelSample at) const {
        const glm::uvec2 place = film.origin + at.pixel;
        return {mix_bits(seed ^ mix_bits(place.y << 16 | place.x)), at.sample};
    }
};

/// Where each pixel's surface is, for the denoiser.
struct Surfaces {
    Quad* positions = nullptr;  // And the pixel's width there.
    Quad* normals = nullptr;    // And its coverage.
};

/// What a picture leaves for the next. Each array has a place for every pixel of its film.
struct History {
    Surfaces surfaces{};
    Quad* light =
        nullptr;  // Without the albedo, and the mean square of its luminance. Null with Temporal::quick.
    float* light_samples = nullptr;    // How many those are worth.
    Quad* pixels = nullptr;            // With alpha, and not exposed.
    glm::vec2* pixel_facts = nullptr;  // The samples that each is worth, and the least depth around it.
};

/// The last picture, and the way back into it.
struct Past {
    History history;  // Without arrays if there is none.
    PastCamera camera;
    bool is_still = false;  // It has the very view of the present one.
};

/// Turns the film into `pixels` or into `linear`, whichever is not null.
struct DevelopJob {
    FilmView film;
    CameraRays camera;
    glm::ivec2 image_size{0};
    std::uint32_t samples = 0;
    Shading shading = Shading::lit;
    bool transparent_background = false;
    DevelopSettings settings;  // `denoise` is set only where it applies.
    glm::vec2 aim{0.5F};       // Where in its pixel the film's mean depth is.
    Background background{};
    Surfaces surfaces{};
    Quad* front = nullptr;  // The denoiser's two working arrays.
    Quad* back = nullptr;
    History history{};  // To be written, if it has `pixels`.
    Past past{};
    Quad* pyramid = nullptr;  // The bloom's.
    Rgba8* pixels = nullptr;
    Quad* linear = nullptr;
};

}  // namespace voxstage
