#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "svo/tree/cursor.hpp"

/// Converts between the plain octree of a .svo file and the 4x4x4 nodes of an Octree, a brick at a time.
///
/// A brick is eight octree levels: a cube of 256^3 cells. The top of a scene's tree is a brick too, whose
/// cells are the other bricks.
namespace voxstage::svo {

inline constexpr int kBrickLevels = 8;
inline constexpr int kBrickTiers = kBrickLevels / 2;
inline constexpr int kBrickSide = 1 << kBrickLevels;
inline constexpr std::size_t kBrickCells = std::size_t{1} << (3 * kBrickLevels);
inline constexpr std::size_t kMaxBrickBytes = (kBrickCells - 1) / 7;

/// The masks of 4x4x4 nodes, tier by tier, with siblings in the order of their bits.
using Tiers = std::array<std::vector<std::uint64_t>, kBrickTiers>;

/// The nodes in each tier of a stored brick, and last its cells.
using BrickCounts = std::array<std::uint64_t, kBrickTiers + 1>;

/// Throws Error unless `bytes` are exactly one brick.
BrickCounts count_brick(std::string_view bytes);

/// Encodes the cube `width` cells wide that has `root` in its lowest corner. `visit` gets the nodes where
/// the brick ends, in the file's order: its leaves or, for the top brick, the roots of the others.
std::string encode_brick(const Cursor& root, int width, const std::function<void(const Cursor&)>& visit);

/// Appends the values of a leaf's voxels in the file's order. T is std::uint8_t or Attribute.
template <class T>
void append_leaf_values(std::string& bytes, const Cursor& leaf, const T* by_slot);

/// A stored brick, with its nodes in the order that an Octree takes them in.
class DecodedBrick {
public:
    /// `bytes` must have passed count_brick().
    explicit DecodedBrick(std::string_view bytes);

    const Tiers& tiers() const { return tiers_; }

    /// Copies a value per cell from the file's order into the tree's. T is std::uint8_t or std::uint32_t, and
    /// the arrays need not be aligned.
    template <class T>
    void move_values(const void* source, void* target) const;

private:
    Tiers tiers_;
    std::vector<std::uint32_t> first_source_cell_;  // Of each leaf.
};

}  // namespace voxstage::svo
