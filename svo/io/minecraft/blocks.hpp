#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "svo/tree/attribute.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// A schematic's palette: nothing where the game draws nothing.
using BlockPalette = std::vector<std::optional<Attribute>>;
inline constexpr std::size_t kMaxBlockStates = 1 << 16;

/// The properties of a block that bear on its look.
struct BlockState {
    bool is_off = false;  // Such a lamp gives no light.
    bool is_waterlogged = false;
};

/// Gives Minecraft blocks their looks from assets/blocks.txt, and remembers those that it does not know.
class BlockTable {
public:
    /// `name` is such as "minecraft:oak_stairs".
    std::optional<Attribute> look_up(std::string_view name, BlockState state);

    /// What the attributes refer to.
    static std::vector<Material> materials();

    void warn_of_unknown_blocks(Progress& progress) const;

private:
    std::set<std::string> unknown_;
    std::size_t look_ups_ = 0;
};

/// Entities, such as mobs, paintings and minecarts, are not drawn.
void warn_of_entities(std::size_t count, Progress& progress);

}  // namespace voxstage
