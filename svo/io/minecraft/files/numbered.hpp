#pragma once

#include "svo/io/minecraft/block_grid.hpp"

// The blocks of Minecraft 1.12 and before: an id of 12 bits, and 4 bits of data.
namespace voxstage::minecraft {

/// The low half of a byte comes first. Past the end, it is 0.
inline int nibble(std::string_view bytes, std::size_t index) {
    return index / 2 < bytes.size() ? (bytes[index / 2] >> (index % 2 * 4)) & 15 : 0;
}

inline std::uint16_t block_code(char low_id, int high_id, int data) {
    return static_cast<std::uint16_t>(high_id << 12 | static_cast<std::uint8_t>(low_id) << 4 | data);
}

/// Today's state for such a code, from assets/minecraft/numbered.txt. A mod's block is "numbered:ID".
std::string numbered_state(std::uint16_t code);

/// Gives such blocks the properties that the game worked out from their neighbours as it drew them: the arms
/// of fences, the corners of stairs, the halves of doors.
void join_neighbours(BlockGrid& grid);

}  // namespace voxstage::minecraft
