#pragma once

#include <vector>

#include "svo/io/minecraft/looks/blocks.hpp"
#include "svo/io/minecraft/looks/model.hpp"

namespace voxstage::minecraft {

/// The voxels of one block, in the game's axes.
class BlockCells {
public:
    explicit BlockCells(int side = 16) : side_(side), cells_(std::size_t(side) * side * side) {}

    int side() const { return side_; }
    std::optional<Attribute>& operator[](glm::ivec3 cell) { return cells_[index(cell)]; }
    const std::optional<Attribute>& operator[](glm::ivec3 cell) const { return cells_[index(cell)]; }

    /// Fills the empty cells under `height` with `water`.
    void flood(int height, Attribute water);
    void cut_above(int height);

    /// The same block with fewer cells. Any voxel leaves at least one.
    BlockCells reduced(int side) const;

private:
    std::size_t index(glm::ivec3 cell) const { return (cell.y * side_ + cell.z) * side_ + cell.x; }

    int side_;
    std::vector<std::optional<Attribute>> cells_;
};

/// What a model is made of.
struct Finish {
    Substance substance = Substance::matte;
    Attribute colour{};  // Of glass where its texture is quite clear.
    Attribute tint{255, 255, 255, 0};
    float least_flame = 215;  // In its brightest channel, of a texel that glows.
};

/// Turns a model whose faces have their sprites into 16x16x16 cells. What lies outside the block is cut off.
BlockCells voxelize_model(const Model& model, Finish finish);

}  // namespace voxstage::minecraft
