#pragma once

#include <glm/vec4.hpp>

#include "svo/render/pixel_order.hpp"
#include "svo/render/settings.hpp"

namespace voxstage {

/// The sums of a pixel's samples, row by row, in the backend's memory.
struct FilmView {
    glm::vec4* sums = nullptr;
    glm::ivec2 size{0};
};

struct SunAndSky {
    glm::vec3 sun_direction;
    float sun_strength = 1;
    float sky_strength = 1;
    float emission_strength = 1;
};

/// All that the stages read to add one sample to each pixel. Plain data: kernels get it by value.
struct SampleJob {
    TraceScene scene;
    const Material* materials = nullptr;
    CameraRays camera;
    Shading shading = Shading::lit;
    SunAndSky lighting;  // With a unit sun direction.
    std::uint32_t seed = 0;
    std::uint32_t frame = 0;
    std::uint32_t sample = 0;
    FilmView film;

    std::uint32_t pixel_count() const { return film.size.x * film.size.y; }

    /// The same rays again, leaving the film alone: for counting lanes.
    SampleJob replay() const {
        SampleJob job = *this;
        job.film.sums = nullptr;
        return job;
    }

    SVO_HOST_DEVICE void add_to_film(std::uint32_t ray, glm::vec3 colour) const {
        if (film.sums == nullptr) return;
        const glm::ivec2 pixel = pixel_of_ray(ray, film.size);
        glm::vec4& sum = film.sums[pixel.y * film.size.x + pixel.x];
        sum = sample == 0 ? glm::vec4(colour, 1) : sum + glm::vec4(colour, 1);
    }
};

struct DevelopJob {
    FilmView film;
    std::uint32_t samples = 0;
    Shading shading = Shading::lit;
    DevelopSettings settings;
    Rgba8* pixels = nullptr;
};

/// The camera rays [first, first + count), in the order of pixel_order.hpp.
struct PixelBatch {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

}  // namespace voxstage
