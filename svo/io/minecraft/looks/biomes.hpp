#pragma once

#include <cstdint>
#include <string_view>

#include "svo/io/minecraft/looks/model.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage::minecraft {

/// A row of assets/minecraft/biomes.txt, from a biome's name or its old number. Unknown ones are plains, 0.
std::uint8_t biome_number(std::string_view name);

/// The colour that `tint`, as tint_of() gives it, has in a biome. `colour_map` is a pack's for it, or null.
Attribute biome_tint(std::uint8_t biome, std::string_view tint, const Sprite* colour_map);

}  // namespace voxstage::minecraft
