#pragma once

#include <cstdint>

#include "svo/util/host_device.hpp"

namespace voxstage {

/// What a voxel looks like: an sRGB colour and an index into the scene's materials.
struct alignas(4) Attribute {
    std::uint8_t r = 200;
    std::uint8_t g = 200;
    std::uint8_t b = 200;
    std::uint8_t material = 0;

    friend bool operator==(Attribute, Attribute) = default;
};
static_assert(sizeof(Attribute) == 4);

enum class MaterialKind : std::uint8_t { diffuse, metal, glass };

struct Material {
    MaterialKind kind = MaterialKind::diffuse;
    float weight = 1;     // The share of light that meets the metal or the glass; the rest is diffuse.
    float roughness = 0;  // 0 to 1.
    float ior = 1.5F;
    float density = 0;   // Per cell: light inside glass is tinted by colour^(density * distance).
    float emission = 0;  // Emitted radiance is the linear colour times this. The sky's is about 1.

    friend bool operator==(const Material&, const Material&) = default;
};

/// Attributes by voxel index, in the smallest of three forms: one for all voxels (no indices and a table of
/// one), a palette (a byte per voxel), or one per voxel (no indices).
struct AttributeView {
    const Attribute* table = nullptr;
    const std::uint8_t* indices = nullptr;
    bool per_voxel = false;

    SVO_HOST_DEVICE Attribute operator[](std::uint32_t voxel) const {
        return table[indices != nullptr ? indices[voxel] : (per_voxel ? voxel : 0)];
    }
};

}  // namespace voxstage
