#pragma once

#include <cstddef>
#include <cstdint>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/scene/colour.hpp"

namespace voxstage {

/// Three numbers and a fourth, aligned so that the GPU moves them in one access.
struct alignas(16) Quad {
    glm::vec3 xyz;
    float w;

    SVO_HOST_DEVICE Quad operator+(Quad other) const { return {xyz + other.xyz, w + other.w}; }
    SVO_HOST_DEVICE Quad operator*(float scale) const { return {xyz * scale, w * scale}; }
};

/// The sums of each pixel's samples, row by row, in the backend's memory.
struct FilmView {
    static constexpr std::size_t kBytesPerPixel = 3 * sizeof(Quad) + sizeof(float);

    Quad* sums = nullptr;  // Colour, and 1 for each sample that met a surface.

    // For the denoiser, and filled only where the film holds light:
    Quad* geometry = nullptr;  // Normal and depth.
    Quad* albedo = nullptr;  // And how clear a ground that catches shadows is. Below 0, that marks a mirror.
    float* squares = nullptr;  // Of luminance.

    glm::ivec2 size{0};
    glm::ivec2 origin{0};  // In the whole image.

    SVO_HOST_DEVICE std::uint32_t index(glm::ivec2 pixel) const { return pixel.y * size.x + pixel.x; }
    SVO_HOST_DEVICE glm::ivec2 pixel(std::uint32_t index) const { return {index % size.x, index / size.x}; }

    /// Starts loading a pixel's sums: a CPU's own prefetcher cannot follow blocks through four arrays.
    SVO_HOST_DEVICE void prefetch([[maybe_unused]] glm::ivec2 pixel,
                                  [[maybe_unused]] bool with_guides) const {
#ifndef __CUDA_ARCH__
        constexpr int kQuadsPerLine = 4;
        if (pixel.x % kQuadsPerLine != 0 || sums == nullptr) return;
        __builtin_prefetch(sums + index(pixel));
        if (!with_guides) return;
        __builtin_prefetch(geometry + index(pixel));
        __builtin_prefetch(albedo + index(pixel));
        __builtin_prefetch(squares + index(pixel));
#endif
    }
};

/// One pixel of the film, as one sample adds to it. No two threads hold the same pixel.
class FilmPixel {
public:
    SVO_HOST_DEVICE FilmPixel(const FilmView& film, std::uint32_t index, bool first_sample)
        : film_(film), index_(index), first_sample_(first_sample) {}

    SVO_HOST_DEVICE void add_colour(Quad colour) const { add(film_.sums, colour); }

    SVO_HOST_DEVICE void add_light(Quad light) const {
        add(film_.sums, light);
        add(film_.squares, luminance(light.xyz) * luminance(light.xyz));
    }

    SVO_HOST_DEVICE void add_guides(glm::vec3 albedo, glm::vec3 normal, float depth, float clear = 0) const {
        add(film_.albedo, Quad{albedo, clear});
        add(film_.geometry, Quad{normal, depth});
    }

    /// In place of add_light(), for a ground that gets that share of the light that it would in the open.
    SVO_HOST_DEVICE void add_caught(float share) const {
        add(film_.sums, Quad{glm::vec3(0), 1});
        add(film_.squares, share * share);
        if (film_.albedo != nullptr) film_.albedo[index_].w += share;
    }

private:
    /// The first sample overwrites, so the film is never cleared. A replay has no film.
    template <class T>
    SVO_HOST_DEVICE void add(T* sums, T value) const {
        if (sums != nullptr) sums[index_] = first_sample_ ? value : sums[index_] + value;
    }

    const FilmView& film_;
    std::uint32_t index_;
    bool first_sample_;
};

}  // namespace voxstage
