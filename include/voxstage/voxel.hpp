#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

namespace voxstage {

/// What a voxel looks like: an sRGB colour and an index into the scene's materials.
struct alignas(4) Attribute {
    std::uint8_t r = 200;
    std::uint8_t g = 200;
    std::uint8_t b = 200;
    std::uint8_t material = 0;

    friend bool operator==(Attribute, Attribute) = default;
};

/// The class of a voxel, such as an organ or a kind of lidar return. 0 is none.
using Label = std::uint16_t;

enum class MaterialKind : std::uint8_t { diffuse, metal, glass };

struct Material {
    MaterialKind kind = MaterialKind::diffuse;
    float weight = 1;      // The share of light that meets the metal or the glass; the rest is diffuse.
    float roughness = 0;   // 0 to 1.
    float ior = 1.5F;      // The index of refraction.
    float density = 0;     // Per cell: light inside glass is tinted by colour^(density * distance).
    float emission = 0;    // Emitted radiance is the linear colour times this. The sky's is about 1.
    float scattering = 0;  // Per cell: how often light inside glass is scattered, as in a cloud.

    friend bool operator==(const Material&, const Material&) = default;
};

/// Cell (i, j, k) covers [i, i+1) x [j, j+1) x [k, k+1).
struct Voxel {
    glm::ivec3 cell{0};
    Attribute attribute{};
};

}  // namespace voxstage
