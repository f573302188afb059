#pragma once

#include <glm/vec2.hpp>

#include "svo/io/minecraft/block_grid.hpp"

namespace voxstage::minecraft {

/// A column of a world, 16 blocks square, as any version from 1.2 on stores it.
struct Chunk {
    /// A section whose blocks are still indices into its own palette.
    struct Layer {
        int y;
        std::vector<std::string> palette;
        Section section;
    };

    glm::ivec2 place{0};       // Its x and z, in chunks.
    bool is_finished = false;  // If not, the game would not show it, and it has no layers here.
    bool is_numbered = false;
    std::vector<Layer> layers{};

    /// Reads the sections that `bounds` reaches. Throws Error.
    static Chunk parse(std::string_view nbt, const CellBox& bounds);

    void put_into(BlockGrid& grid) &&;
};

}  // namespace voxstage::minecraft
