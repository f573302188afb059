#pragma once

#include <map>
#include <optional>

#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"

/// Minecraft's files, put together from their descriptions, and scenes read in the game's coordinates.
namespace voxstage::test {

std::string zlib_stream(const std::string& bytes);
std::string nbt_text(const std::string& name, const std::string& text);
std::string nbt_int(const std::string& name, int value);
std::string nbt_list(const std::string& name, char type, const std::vector<std::string>& payloads);

enum class Era { spanning, padded, sections };  // From 1.13, 1.16 and 1.18.

/// One section of a chunk. Its block (x, y, z) is palette[(x + 3 y + 7 z) % size].
struct SampleChunk {
    glm::ivec3 section{0};
    std::vector<std::string> palette{"minecraft:stone"};
    Era era = Era::sections;
    std::string status = "minecraft:full";
    std::string biome = "minecraft:plains";

    const std::string& at(glm::ivec3 block) const;
    std::string nbt() const;
};

/// A chunk of 1.12 at the origin, from its blocks' ids and data.
std::string numbered_chunk(const std::vector<std::pair<glm::ivec3, glm::ivec2>>& blocks);

struct StoredChunk {
    glm::ivec2 place;
    std::string bytes;
    char method = 3;  // Not compressed.
};

std::string region_file(const std::vector<StoredChunk>& chunks);
std::string region_of(const std::vector<SampleChunk>& chunks);

/// Block states in a row along x, with air between them, read with 16 cells to a block.
SceneData load_row(const std::vector<std::string>& states, const LoadOptions& options = {.block_cells = 16});
std::string row_file(const std::vector<std::string>& states);

/// The voxel at `cell` of the 16^3 in a block. Both are in the game's axes.
std::optional<Attribute> voxel_in(const SceneData& scene, glm::ivec3 block, glm::ivec3 cell = glm::ivec3(8));
/// The state of a block, or "" for air.
std::string block_at(const SceneData& scene, glm::ivec3 block);

}  // namespace voxstage::test
