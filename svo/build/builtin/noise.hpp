#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/tree/attribute.hpp"

// Random numbers and noise for the built-in scenes. The standard distributions differ between libraries, and
// a benchmark's scene must not.

namespace voxstage::builtin {

/// Chris Wellons's "lowbias32".
constexpr std::uint32_t scramble(std::uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB'352DU;
    bits = (bits ^ bits >> 15) * 0x846C'A68BU;
    return bits ^ bits >> 16;
}

/// A number in [0, 1) that depends on the three arguments alone.
constexpr float chance(std::uint32_t x, std::uint32_t y, std::uint32_t z = 0) {
    return static_cast<float>(scramble(x * 0x8DA6'B343U + y * 0xD816'3841U + z * 0xCB1A'B31FU) >> 8) *
           0x1p-24F;
}

class Dice {
public:
    explicit Dice(std::uint32_t seed) : seed_(scramble(seed)) {}

    /// Uniform in [low, high).
    float roll(float low = 0, float high = 1) { return low + (high - low) * chance(seed_, rolls_++); }

private:
    std::uint32_t seed_;
    std::uint32_t rolls_ = 0;
};

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
inline float ramp(float from, float to, float x) {
    const float t = std::clamp((x - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

template <class T>
constexpr T blend(T a, T b, float share_of_b) {
    return a + (b - a) * share_of_b;
}

/// Value noise in [-1, 1], with features about 1 wide.
inline float noise(glm::vec2 p, std::uint32_t seed) {
    const int x = static_cast<int>(p.x) - int{p.x < 0};
    const int y = static_cast<int>(p.y) - int{p.y < 0};
    const float across = ramp(0, 1, p.x - static_cast<float>(x));
    const float near = blend(chance(x, y, seed), chance(x + 1, y, seed), across);
    const float far = blend(chance(x, y + 1, seed), chance(x + 1, y + 1, seed), across);
    return 2 * blend(near, far, ramp(0, 1, p.y - static_cast<float>(y))) - 1;
}

/// The same in three dimensions, for z above 0.
inline float noise(glm::vec3 p) {
    const auto layer = static_cast<std::uint32_t>(std::max(p.z, 0.0F));
    const glm::vec2 across(p.x, p.y);
    return blend(noise(across, layer), noise(across, layer + 1), ramp(0, 1, p.z - static_cast<float>(layer)));
}

/// Turns by about 37 degrees as well, so that the octaves' lattices do not line up.
inline glm::vec2 next_octave(glm::vec2 p) {
    return {1.6F * p.x - 1.2F * p.y, 1.2F * p.x + 1.6F * p.y};
}

inline float fractal(glm::vec2 p, int octaves, std::uint32_t seed) {
    float sum = 0;
    float weight = 0.6F;
    for (int octave = 0; octave < octaves; ++octave, weight /= 2, p = next_octave(p))
        sum += weight * noise(p, seed + octave);
    return sum;
}

constexpr glm::vec3 rgb(std::uint32_t hex) {
    return {hex >> 16, (hex >> 8) % 256, hex % 256};
}

inline Attribute attribute_of(glm::vec3 colour, std::uint8_t material = 0) {
    const auto byte = [](float value) { return static_cast<std::uint8_t>(std::min(value + 0.5F, 255.0F)); };
    return {.r = byte(colour.r), .g = byte(colour.g), .b = byte(colour.b), .material = material};
}

/// Rounds `share` down to one of `steps` values from 0 to 1, which keeps a scene within a palette.
inline float stepped(float share, int steps) {
    const int step = std::clamp(static_cast<int>(share * static_cast<float>(steps)), 0, steps - 1);
    return static_cast<float>(step) / static_cast<float>(steps - 1);
}

}  // namespace voxstage::builtin
