#pragma once

#include <array>

#include "svo/tree/attribute.hpp"
#include "svo/tree/cursor.hpp"
#include "svo/util/shared_array.hpp"

// What a scene's memory holds. Copies are snapshots, and cost nothing.
namespace voxstage {

/// A leaf's height is 0. A node of kTopHeight covers the largest scene.
inline constexpr int kTopHeight = kMaxTiers - 1;
inline constexpr double kNodeBytes = sizeof(Node::mask) + sizeof(Node::link);

/// Ids and slots have 32 bits. Voxels have no limit, since they share both.
inline constexpr std::size_t kMaxStored = kNoVoxel - 1;

constexpr int width_at(int height) {
    return kLeafWidth << 2 * height;
}

/// Some siblings that lie together.
struct Group {
    std::uint8_t count;
    std::uint8_t height;
};

/// Children come before their parents. The *packed* nodes are first, sorted by height. Groups that were
/// appended since follow in any order.
struct NodeArrays {
    SharedArray<std::uint64_t> masks;
    SharedArray<std::uint32_t> links;
    std::array<std::uint32_t, kMaxTiers + 1> packed_below{};  // For each height, how many are lower.
    SharedArray<Group> appended;

    std::size_t size() const { return masks.size(); }
    std::uint64_t bytes() const { return masks.bytes() + links.bytes() + appended.bytes(); }

    Node operator[](std::uint32_t id) const { return {masks[id], links[id]}; }

    /// Without voxels if there is none. Not for a leaf.
    Node child(Node parent, std::uint32_t bit) const {
        return has_child(parent.mask, bit) ? (*this)[parent.link + children_before(parent.mask, bit)]
                                           : Node{};
    }
};

/// Owns the arrays that AttributeView describes.
struct Attributes {
    SharedArray<Attribute> table;
    SharedArray<std::uint8_t> indices;
    bool per_voxel = false;
    SharedArray<Label> labels{};  // One for each entry of the table, or none while all are 0.

    /// With one colour they are all 0, and rays do without them.
    bool needs_indices() const { return !per_voxel && table.size() > 1; }
    AttributeView view() const {
        return {table.data(), needs_indices() ? indices.data() : nullptr, per_voxel};
    }
    Label label_of_entry(std::size_t entry) const { return labels.empty() ? 0 : labels[entry]; }
    Label label(std::uint32_t slot) const { return label_of_entry(view().entry(slot)); }
    std::size_t slot_count() const { return per_voxel ? table.size() : indices.size(); }
    std::uint64_t bytes() const {
        return table.bytes() + labels.bytes() + (needs_indices() ? indices.bytes() : 0);
    }
};

}  // namespace voxstage
