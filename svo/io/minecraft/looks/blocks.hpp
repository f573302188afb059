#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "svo/io/minecraft/block_state.hpp"
#include "voxstage/voxel.hpp"

// What assets/minecraft/blocks.txt says of a block.
namespace voxstage::minecraft {

/// The materials of a scene of blocks. Those from `flame` on glow only where a block is bright.
enum class Substance : std::uint8_t {
    matte,
    metal,
    glass,
    water,
    ice,
    glow,
    lamp,
    faint,
    flame,
    lantern,
    embers
};

inline bool is_clear(Substance substance) {
    return substance >= Substance::glass && substance <= Substance::ice;
}

inline Attribute made_of(Attribute colour, Substance substance) {
    colour.material = static_cast<std::uint8_t>(substance);
    return colour;
}

/// By Substance, for blocks of that many cells a side. Blocks without shapes need fewer.
std::vector<Material> block_materials(int cells, bool has_shapes);

/// From six hexadecimal digits.
Attribute parse_colour(std::string_view text);

/// Nothing for a name that the table lacks.
std::optional<Attribute> colour_of(std::string_view name);
Substance substance_of(const BlockState& state, bool has_shapes);

/// "grass", "foliage", "water" or a colour. Nothing if the block has no tint.
std::optional<std::string_view> tint_of(std::string_view name);

std::optional<std::string_view> other_name(std::string_view name);

}  // namespace voxstage::minecraft
