#pragma once

#include <algorithm>
#include <cstdint>

#include <glm/vec2.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

inline constexpr int kPixelBlock = 8;

/// Camera rays are numbered in blocks of 8x8 pixels, so that a warp gets 8x4 neighbours. Blocks at the right
/// and bottom edges are smaller, so there are exactly as many rays as pixels.
SVO_HOST_DEVICE glm::ivec2 pixel_of_ray(std::uint32_t ray, glm::ivec2 size) {
    constexpr std::uint32_t kSide = kPixelBlock;
    const std::uint32_t top = ray / (kSide * size.x) * kSide;
    const std::uint32_t in_band = ray - top * size.x;
    const std::uint32_t rows = std::min(+kSide, size.y - top);
    const std::uint32_t left = (rows == kSide ? in_band / (kSide * kSide) : in_band / (kSide * rows)) * kSide;
    const std::uint32_t columns = std::min(+kSide, size.x - left);
    if (rows == kSide && columns == kSide) return {left + in_band % kSide, top + in_band / kSide % kSide};
    const std::uint32_t in_block = in_band - left * rows;
    return {left + in_block % columns, top + in_block / columns};
}

/// The inverse of pixel_of_ray.
SVO_HOST_DEVICE std::uint32_t ray_of_pixel(glm::ivec2 pixel, glm::ivec2 size) {
    const glm::ivec2 corner = pixel / +kPixelBlock * +kPixelBlock;
    const int rows = std::min(+kPixelBlock, size.y - corner.y);
    const int columns = std::min(+kPixelBlock, size.x - corner.x);
    return corner.y * size.x + corner.x * rows + (pixel.y - corner.y) * columns + (pixel.x - corner.x);
}

}  // namespace voxstage
