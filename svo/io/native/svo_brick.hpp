#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Converts between the plain octree of a .svo file and the 4x4x4 nodes of an Octree, a brick at a time.
///
/// A brick is eight octree levels: a cube of 256^3 cells. The top of a scene's tree is a brick too, whose
/// cells are the other bricks.
namespace voxstage::svo {

inline constexpr int kBrickLevels = 8;
inline constexpr int kBrickTiers = kBrickLevels / 2;
inline constexpr std::size_t kBrickCells = std::size_t{1} << (3 * kBrickLevels);
inline constexpr std::size_t kMaxBrickBytes = (kBrickCells - 1) / 7;

/// The masks of 4x4x4 nodes, tier by tier, with siblings in the order of their bits.
using Tiers = std::array<std::vector<std::uint64_t>, kBrickTiers>;

/// The nodes in each tier of a stored brick, and last its cells.
using BrickCounts = std::array<std::uint64_t, kBrickTiers + 1>;

/// Throws Error unless `bytes` are exactly one brick.
BrickCounts count_brick(std::string_view bytes);

/// These two work in Morton order. `bytes` must have passed count_brick().
Tiers decode_brick(std::string_view bytes);
std::string encode_brick(const Tiers& tiers);

/// Which child a mask's bit stands for. From its lowest digit, the bit's number is x0 y0 z0 x1 y1 z1 in
/// Morton order, and x0 x1 y0 y1 z0 z1 in the rows of an Octree.
enum class BitOrder { morton, rows };

/// A brick in the other bit order, which also moves its nodes and cells.
class ReorderedBrick {
public:
    ReorderedBrick(const Tiers& source, BitOrder order);

    const Tiers& tiers() const { return tiers_; }

    /// Copies a value per cell from the source's order into this one. T is std::uint8_t or std::uint32_t, and
    /// the arrays need not be aligned.
    template <class T>
    void move_values(const void* source, void* target) const;

private:
    Tiers tiers_;
    BitOrder order_;
    std::vector<std::uint32_t> first_source_cell_;  // Of each leaf.
};

}  // namespace voxstage::svo
