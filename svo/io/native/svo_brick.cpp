#include "svo/io/native/svo_brick.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "svo/io/core/bytes.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage::svo {
namespace {

/// The child masks of one octree level. As in the file, zero stands for a node that is full to the last cell.
using Level = std::vector<std::uint8_t>;
constexpr std::uint8_t kFull = 0;

constexpr auto kStoredChildren = [] {
    std::array<std::uint8_t, 256> counts{};
    for (unsigned mask = 0; mask < 256; ++mask) counts[mask] = static_cast<std::uint8_t>(std::popcount(mask));
    return counts;
}();

unsigned children_of(std::uint8_t mask) {
    return mask == kFull ? 0xFF : mask;
}

/// Which child a mask's bit stands for. From its lowest digit, the bit's number is x0 y0 z0 x1 y1 z1 in the
/// file's Morton order, and x0 x1 y0 y1 z0 z1 in the rows of an Octree.
enum class BitOrder { morton, rows };

/// A delta swap: moves each bit to the position whose binary digits `low` and `high` are exchanged.
constexpr std::uint64_t swap_digits(std::uint64_t bits, int low, int high) {
    constexpr std::array<std::uint64_t, 5> kDigitIsSet{0xAAAA'AAAA'AAAA'AAAA, 0xCCCC'CCCC'CCCC'CCCC,
                                                       0xF0F0'F0F0'F0F0'F0F0, 0xFF00'FF00'FF00'FF00,
                                                       0xFFFF'0000'FFFF'0000};
    const int distance = (1 << high) - (1 << low);
    const std::uint64_t changes = (bits ^ bits >> distance) & kDigitIsSet[low] & ~kDigitIsSet[high];
    return bits ^ changes ^ changes << distance;
}

constexpr std::uint64_t reorder_bits(std::uint64_t bits, BitOrder to) {
    return to == BitOrder::rows ? swap_digits(swap_digits(swap_digits(bits, 1, 3), 2, 3), 3, 4)
                                : swap_digits(swap_digits(swap_digits(bits, 3, 4), 2, 3), 1, 3);
}

/// Where each bit goes on its way into an order.
constexpr auto kNewPosition = [] {
    std::array<std::array<std::uint8_t, 64>, 2> positions{};
    for (const BitOrder to : {BitOrder::morton, BitOrder::rows}) {
        for (int bit = 0; bit < 64; ++bit) {
            positions[int(to)][bit] =
                std::uint8_t(std::countr_zero(reorder_bits(std::uint64_t{1} << bit, to)));
        }
    }
    return positions;
}();

/// Reorders a value per child. `mask` is in the old order, and `source(i)` gives the value of its i-th child.
/// `put` gets the values in the order `kTo`.
template <BitOrder kTo, class Source, class Put>
void move_children(std::uint64_t mask, Source source, Put put) {
    std::array<decltype(source(0)), 64> by_position;
    std::uint32_t child = 0;
    for (std::uint64_t rest = mask; rest != 0; rest &= rest - 1) {
        by_position[kNewPosition[int(kTo)][lowest_bit(rest)]] = source(child++);
    }
    for (std::uint64_t rest = reorder_bits(mask, kTo); rest != 0; rest &= rest - 1)
        put(by_position[lowest_bit(rest)]);
}

/// The level under `parents`, with what full nodes leave out put back.
Level read_level(const Level& parents, const char*& stored) {
    Level level(parents.size() * 8);
    std::size_t count = 0;
    for (const std::uint8_t parent : parents) {
        if (parent == kFull) count += 8;
        for (int i = 0; i < kStoredChildren[parent]; ++i) level[count++] = *stored++;
    }
    level.resize(count);
    return level;
}

/// Appends a node to the first of `levels`, after its children have been appended to the next. If it turns
/// out to be full, they are taken back.
[[gnu::always_inline]] inline void append_node(std::span<Level> levels, std::uint8_t mask) {
    if (levels.size() == 1) return levels[0].push_back(mask == 0xFF ? kFull : mask);
    const bool full = mask == 0xFF && std::count(levels[1].end() - 8, levels[1].end(), kFull) == 8;
    if (full) levels[1].resize(levels[1].size() - 8);
    levels[0].push_back(full ? kFull : mask);
}

/// Appends the nodes of the cube `width` cells wide to `levels`, two levels for each tier of the tree.
void append_levels(const Cursor& node, int width, std::span<Level> levels,
                   const std::function<void(const Cursor&)>& visit) {
    if (levels.empty() || width == kLeafWidth) visit(node);
    if (levels.empty()) return;
    // A tree that is smaller than the cube hangs from it by a chain of first children.
    const bool above_root = node.width() < width;
    const std::uint64_t mask = above_root ? 1 : reorder_bits(node.mask(), BitOrder::morton);
    std::uint8_t octants = 0;
    for (int octant = 0; octant < 8; ++octant) {
        const auto children = static_cast<std::uint8_t>(mask >> (8 * octant));
        if (children == 0) continue;
        octants |= static_cast<std::uint8_t>(1 << octant);
        for (unsigned rest = children; rest != 0 && width > kLeafWidth; rest &= rest - 1) {
            const std::uint32_t bit = kNewPosition[int(BitOrder::rows)][8 * octant + lowest_bit(rest)];
            append_levels(above_root ? node : node.child(bit), width / 4, levels.subspan(2), visit);
        }
        append_node(levels.subspan(1), children);
    }
    append_node(levels, octants);
}

/// The masks of a stored brick, still in Morton order.
Tiers read_tiers(std::string_view bytes) {
    const char* stored = bytes.data();
    Tiers tiers;
    Level lower{1};  // A parent for the root.
    for (std::vector<std::uint64_t>& masks : tiers) {
        const Level upper = read_level(lower, stored);
        lower = read_level(upper, stored);
        masks.resize(upper.size());
        const std::uint8_t* child = lower.data();
        for (std::size_t node = 0; node < upper.size(); ++node) {
            std::uint64_t mask = 0;
            for (unsigned rest = children_of(upper[node]); rest != 0; rest &= rest - 1) {
                mask |= std::uint64_t{children_of(*child++)} << (8 * std::countr_zero(rest));
            }
            masks[node] = mask;
        }
    }
    return tiers;
}

}  // namespace

BrickCounts count_brick(std::string_view bytes) {
    ByteReader reader(bytes, "the octree");
    BrickCounts counts{};
    std::uint64_t stored = 1;
    std::uint64_t implied = 0;  // Nodes below a full one.
    for (int level = 0; level < kBrickLevels; ++level) {
        if (level % 2 == 0) counts[level / 2] = stored + implied;
        for (const std::uint8_t mask : reader.take(std::exchange(stored, 0))) {
            stored += kStoredChildren[mask];
            implied += mask == kFull ? 1 : 0;
        }
        implied *= 8;
    }
    if (!reader.at_end()) throw failure("the octree has nodes without a parent");
    counts.back() = stored + implied;
    return counts;
}

std::string encode_brick(const Cursor& root, int width, const std::function<void(const Cursor&)>& visit) {
    std::array<Level, kBrickLevels> levels;
    append_levels(root, width, levels, visit);
    std::string bytes;
    for (const Level& level : levels) bytes.append(level.begin(), level.end());
    return bytes;
}

template <class T>
void append_leaf_values(std::string& bytes, const Cursor& leaf, const T* by_slot) {
    using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint32_t>;  // Needs no initialising.
    const T* values = by_slot + leaf.first_slot();
    std::array<Bits, 64> ordered;
    std::size_t count = 0;
    move_children<BitOrder::morton>(
        leaf.mask(), [&](std::uint32_t i) { return std::bit_cast<Bits>(values[i]); },
        [&](Bits value) { ordered[count++] = value; });
    bytes.append(reinterpret_cast<const char*>(ordered.data()), count * sizeof(T));
}

template void append_leaf_values(std::string&, const Cursor&, const std::uint8_t*);
template void append_leaf_values(std::string&, const Cursor&, const Attribute*);

DecodedBrick::DecodedBrick(std::string_view bytes) {
    const Tiers source = read_tiers(bytes);
    std::vector<std::uint32_t> nodes{0};  // The source's nodes of one tier, in the new order.
    for (int tier = 0; tier < kBrickTiers; ++tier) {
        std::vector<std::uint32_t> first_child(source[tier].size());
        for (std::size_t node = 1; node < first_child.size(); ++node) {
            first_child[node] = first_child[node - 1] + count_bits(source[tier][node - 1]);
        }
        std::vector<std::uint32_t> children;
        tiers_[tier].reserve(nodes.size());
        for (const std::uint32_t node : nodes) {
            tiers_[tier].push_back(reorder_bits(source[tier][node], BitOrder::rows));
            if (tier + 1 == kBrickTiers) {
                first_source_cell_.push_back(first_child[node]);
                continue;
            }
            move_children<BitOrder::rows>(
                source[tier][node], [&](std::uint32_t i) { return first_child[node] + i; },
                [&](std::uint32_t child) { children.push_back(child); });
        }
        nodes = std::move(children);
    }
}

template <class T>
void DecodedBrick::move_values(const void* source, void* target) const {
    auto* next = static_cast<char*>(target);
    for (std::size_t leaf = 0; leaf < first_source_cell_.size(); ++leaf) {
        const char* first = static_cast<const char*>(source) + first_source_cell_[leaf] * sizeof(T);
        move_children<BitOrder::rows>(
            reorder_bits(tiers_.back()[leaf], BitOrder::morton),
            [&](std::uint32_t i) { return load_value<T>(first + i * sizeof(T)); },
            [&](T value) { std::memcpy(std::exchange(next, next + sizeof(T)), &value, sizeof(T)); });
    }
}

template void DecodedBrick::move_values<std::uint8_t>(const void*, void*) const;
template void DecodedBrick::move_values<std::uint32_t>(const void*, void*) const;

}  // namespace voxstage::svo
