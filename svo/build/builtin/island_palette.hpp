#pragma once

#include <cstdint>
#include <vector>

#include "svo/tree/attribute.hpp"

namespace voxstage::builtin {

/// Each comes in eight shades, so the island's colours fit a palette of 256 at any resolution.
enum class Paint : std::uint8_t {
    shallows,
    deep_sea,
    foam,
    sand,
    lush_grass,
    dry_grass,
    rock,
    cliff,
    snow,
    path,
    wheat,
    lavender,
    bark,
    leaves,
    pine,
    palm,
    autumn,
    blossom,
    whitewash,
    ochre,
    rose,
    sky_blue,
    red,
    tiles,
    slate,
    stone,
    wood,
    dark_window,
    lit_window,
    lamp,
    count
};

/// `shade` runs from 0 to 1, mostly from dark to light.
Attribute paint_attribute(Paint paint, float shade);

/// The materials that those attributes name, for a sea `depth` cells deep.
std::vector<Material> island_materials(int depth);

}  // namespace voxstage::builtin
