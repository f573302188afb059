#pragma once

#include <array>
#include <map>
#include <span>
#include <tuple>

#include "svo/io/minecraft/block_state.hpp"
#include "svo/tree/cell_box.hpp"
#include "voxstage/load_options.hpp"

namespace voxstage::minecraft {

inline constexpr int kSectionSide = 16;
inline constexpr int kSectionBlocks = 4096;

/// 16x16x16 blocks, as the game stores them: x changes fastest, then z.
struct Section {
    std::array<StateNumber, kSectionBlocks> blocks{};
    std::array<std::uint8_t, 64> biomes{};  // For each 4x4x4 blocks, as biome_number() gives them.

    static int index(glm::ivec3 block) { return (block.x & 15) | (block.z & 15) << 4 | (block.y & 15) << 8; }
    static glm::ivec3 offset(int index) { return {index & 15, index >> 8, (index >> 4) & 15}; }
    static int biome_index(glm::ivec3 block) {
        return (block.x & 15) >> 2 | (block.z & 12) | (block.y & 12) << 2;
    }
};

/// The blocks that --area and --heights choose.
CellBox chosen_blocks(const LoadOptions& options);

/// What every reader of Minecraft's files gives: block states, in the game's coordinates.
class BlockGrid {
public:
    struct Order {
        bool operator()(glm::ivec3 a, glm::ivec3 b) const {
            return std::tie(a.x, a.z, a.y) < std::tie(b.x, b.z, b.y);
        }
    };
    /// By block / 16. Those without a block are left out.
    using Sections = std::map<glm::ivec3, Section, Order>;

    /// Blocks that are put outside `bounds` are dropped.
    explicit BlockGrid(const CellBox& bounds) : bounds_(bounds) {}

    const CellBox& bounds() const { return bounds_; }
    const Sections& sections() const { return sections_; }

    /// Null if there is none.
    const Section* section_at(glm::ivec3 block) const;
    StateNumber at(glm::ivec3 block) const;

    /// Puts blocks from `first` on along x. A 0 leaves what was there.
    void put_row(glm::ivec3 first, std::span<const StateNumber> row);
    void put(glm::ivec3 block, StateNumber state) { put_row(block, {&state, 1}); }
    void put_section(glm::ivec3 place, Section section);

    /// Fills a box with what `next()` gives, in the order of every schematic: x fastest, then z.
    template <class Next>
    void put_box(const CellBox& box, Next next) {
        if (box.empty()) return;
        std::vector<StateNumber> row(box.size().x);
        for (int y = box.low.y; y < box.high.y; ++y) {
            for (int z = box.low.z; z < box.high.z; ++z) {
                for (StateNumber& state : row) state = next();
                put_row({box.low.x, y, z}, row);
            }
        }
    }

    StateTable states;

private:
    Section& section_for(glm::ivec3 place);

    CellBox bounds_;
    Sections sections_;
};

}  // namespace voxstage::minecraft
