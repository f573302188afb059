#pragma once

#include "svo/io/minecraft/block_grid.hpp"
#include "svo/io/minecraft/looks/block_looks.hpp"
#include "svo/scene/scene_data.hpp"

namespace voxstage::minecraft {

/// Makes scenes of blocks. A block is a subtree that is stored once, however often it is placed.
class BlockImport {
public:
    /// Opens the packs, so that a wrong one is refused before anything is read.
    BlockImport(const LoadOptions& options, bool is_world, Progress& progress);

    /// The cells along a block.
    int cells() const { return cells_; }

    /// Its source space is the game's block coordinates.
    SceneData build() &&;

    BlockGrid grid;

private:
    UpAxis up_;
    int cells_;
    bool has_shapes_;  // Otherwise a block is a voxel in the colour of its name, and has no label.
    Progress& progress_;
    BlockLooks looks_;
};

}  // namespace voxstage::minecraft
