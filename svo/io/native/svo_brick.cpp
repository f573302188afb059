#include "svo/io/native/svo_brick.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "svo/io/core/bytes.hpp"
#include "svo/util/host_device.hpp"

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

constexpr BitOrder other(BitOrder order) {
    return order == BitOrder::rows ? BitOrder::morton : BitOrder::rows;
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

/// Takes `source(i)` for the i-th child of a node in the other order, and hands them to `put` in `order`.
template <class Source, class Put>
void move_children(std::uint64_t mask, BitOrder order, Source source, Put put) {
    std::array<decltype(source(0)), 64> by_position;
    std::uint32_t child = 0;
    for (std::uint64_t rest = reorder_bits(mask, other(order)); rest != 0; rest &= rest - 1) {
        by_position[kNewPosition[int(order)][std::countr_zero(rest)]] = source(child++);
    }
    for (; mask != 0; mask &= mask - 1) put(by_position[std::countr_zero(mask)]);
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

std::array<Level, kBrickLevels> split_into_levels(const Tiers& tiers) {
    std::array<Level, kBrickLevels> levels;
    for (int tier = 0; tier < kBrickTiers; ++tier) {
        for (const std::uint64_t mask : tiers[tier]) {
            std::uint8_t octants = 0;
            for (int octant = 0; octant < 8; ++octant) {
                const auto children = static_cast<std::uint8_t>(mask >> (8 * octant));
                if (children == 0) continue;
                octants |= static_cast<std::uint8_t>(1 << octant);
                levels[2 * tier + 1].push_back(children);
            }
            levels[2 * tier].push_back(octants);
        }
    }
    return levels;
}

/// Marks the full nodes of `parents`, given those of `children`, and removes their children.
void prune_full_nodes(Level& parents, Level& children) {
    auto kept = children.begin();
    auto next = children.begin();
    for (std::uint8_t& parent : parents) {
        const auto first = std::exchange(next, next + kStoredChildren[parent]);
        if (parent == 0xFF && std::count(first, next, kFull) == 8) {
            parent = kFull;
        } else {
            for (auto child = first; child != next; ++child) *kept++ = *child;
        }
    }
    children.erase(kept, children.end());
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

Tiers decode_brick(std::string_view bytes) {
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

std::string encode_brick(const Tiers& tiers) {
    std::array<Level, kBrickLevels> levels = split_into_levels(tiers);
    std::replace(levels.back().begin(), levels.back().end(), std::uint8_t{0xFF}, kFull);
    for (int level = kBrickLevels - 2; level >= 0; --level)
        prune_full_nodes(levels[level], levels[level + 1]);
    std::string bytes;
    for (const Level& level : levels) bytes.append(level.begin(), level.end());
    return bytes;
}

ReorderedBrick::ReorderedBrick(const Tiers& source, BitOrder order) : order_(order) {
    std::vector<std::uint32_t> nodes{0};  // The source's nodes of one tier, in the new order.
    for (int tier = 0; tier < kBrickTiers; ++tier) {
        std::vector<std::uint32_t> first_child(source[tier].size());
        for (std::size_t node = 1; node < first_child.size(); ++node) {
            first_child[node] = first_child[node - 1] + count_bits(source[tier][node - 1]);
        }
        std::vector<std::uint32_t> children;
        tiers_[tier].reserve(nodes.size());
        for (const std::uint32_t node : nodes) {
            tiers_[tier].push_back(reorder_bits(source[tier][node], order));
            if (tier + 1 == kBrickTiers) {
                first_source_cell_.push_back(first_child[node]);
                continue;
            }
            move_children(
                tiers_[tier].back(), order, [&](std::uint32_t i) { return first_child[node] + i; },
                [&](std::uint32_t child) { children.push_back(child); });
        }
        nodes = std::move(children);
    }
}

template <class T>
void ReorderedBrick::move_values(const void* source, void* target) const {
    auto* next = static_cast<char*>(target);
    for (std::size_t leaf = 0; leaf < first_source_cell_.size(); ++leaf) {
        const char* first = static_cast<const char*>(source) + first_source_cell_[leaf] * sizeof(T);
        move_children(
            tiers_.back()[leaf], order_,
            [&](std::uint32_t i) { return load_value<T>(first + i * sizeof(T)); },
            [&](T value) { std::memcpy(std::exchange(next, next + sizeof(T)), &value, sizeof(T)); });
    }
}

template void ReorderedBrick::move_values<std::uint8_t>(const void*, void*) const;
template void ReorderedBrick::move_values<std::uint32_t>(const void*, void*) const;

}  // namespace voxstage::svo
