#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/util/host_device.hpp"

namespace voxstage {

SVO_HOST_DEVICE std::uint32_t mix_bits(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16)) * 0x85EB'CA6B;
    bits = (bits ^ (bits >> 13)) * 0xC2B2'AE35;
    return bits ^ (bits >> 16);
}

/// Two numbers in [0, 1) that depend on nothing but the arguments.
SVO_HOST_DEVICE glm::vec2 random_pair(std::uint32_t seed, std::uint32_t pixel, std::uint32_t index) {
    const std::uint32_t first = mix_bits(mix_bits(mix_bits(seed) + pixel) + index);
    return glm::vec2(first >> 8, mix_bits(first + 1) >> 8) * 0x1p-24F;
}

/// A cosine-weighted unit direction about a face's normal, which is a signed axis.
SVO_HOST_DEVICE glm::vec3 cosine_direction(glm::vec3 normal, glm::vec2 random) {
    const float radius = sqrtf(random.x);
    const float angle = 2 * std::numbers::pi_v<float> * random.y;
    const glm::vec3 tangent(normal.y, normal.z, normal.x);
    const glm::vec3 bitangent(normal.z, normal.x, normal.y);
    return tangent * (radius * cosf(angle)) + bitangent * (radius * sinf(angle)) +
           normal * sqrtf(1 - random.x);
}

}  // namespace voxstage
