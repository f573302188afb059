#pragma once

#include <set>

#include "svo/io/minecraft/looks/block_cells.hpp"
#include "svo/io/minecraft/looks/pack_models.hpp"

namespace voxstage::minecraft {

/// All that a block state looks like, wherever it stands.
struct Design {
    std::vector<Model> variants;  // 1 or kVariants.
    Finish finish;
    std::optional<std::string_view> tint{};  // As tint_of() gives it,
    const Sprite* colour_map = nullptr;      // and a pack's colours for it.
    bool holds_water = false;
    bool is_lava = false;
    int fluid_height = 0;  // In sixteenths, unless more of the fluid lies on top.

    /// `is_submerged` says that it does. Any thread may call this.
    BlockCells cells(int variant, std::uint8_t biome, bool is_submerged) const;
};

/// Gives block states their looks: from resource packs where they have them, and otherwise our own.
class BlockLooks {
public:
    BlockLooks(const std::vector<std::filesystem::path>& packs, Progress& progress)
        : files_(packs, progress) {}

    /// It lasts as long as this does.
    Design design(const BlockState& state);

    /// A block as one voxel, in the colour of its name.
    Attribute plain(const BlockState& state);

    /// Of the unknown blocks, and the packs' files that could not be used.
    void warn(Progress& progress) const;

private:
    const Sprite* pack_sprite(const BlockState& state, const std::string& wanted, int side);
    const Sprite* own_sprite(const BlockState& state, const Design& design, const Face& face, int side);

    PackFiles files_;
    PackModels models_{files_};
    std::map<std::string, Sprite> drawn_;
    std::set<std::string> unknown_;
};

}  // namespace voxstage::minecraft
