#pragma once

#include <optional>
#include <span>

#include "svo/tree/attribute_store.hpp"

namespace voxstage {

using LeafValues = std::array<VoxelValue, 64>;  // By bit.

/// The children of a node that is being made.
class Children {
public:
    /// In the order of their bits. One without voxels is left out.
    void add(std::uint32_t bit, Node child) {
        if (child.mask == 0) return;
        mask_ |= std::uint64_t{1} << bit;
        masks_[count_] = child.mask;
        links_[count_++] = child.link;
    }

private:
    friend class Store;

    std::uint64_t mask_ = 0;
    std::size_t count_ = 0;
    std::array<std::uint64_t, 64> masks_;
    std::array<std::uint32_t, 64> links_;
};

/// Makes trees from the leaves up, and stores equal groups of siblings and equal runs of attributes once
/// (after Kämpe, Sintorn and Assarsson 2013). A Node is a value that stands for a whole subtree; `Node{}` is
/// empty space. Nothing that is stored ever changes.
class Store {
public:
    Store() = default;

    /// Appends to a scene's arrays. What they hold can be linked to, but is not found again by its content.
    Store(NodeArrays nodes, Attributes attributes)
        : nodes_(std::move(nodes)), attributes_(std::move(attributes)) {}

    const NodeArrays& nodes() const { return nodes_; }
    const Attributes& attributes() const { return attributes_.arrays(); }
    std::uint64_t bytes() const { return nodes_.bytes() + attributes().bytes(); }

    /// The leaf whose voxels are those in `mask`. The arrays have 64 items, by bit.
    Node leaf(std::uint64_t mask, const Attribute* attributes, const Label* labels = nullptr);
    Node leaf(std::uint64_t mask, const LeafValues& values);
    Node plain_leaf(std::uint64_t mask, VoxelValue value);
    /// Writes only the places that the leaf's mask names.
    void read_leaf(Node leaf, LeafValues& values) const;

    /// The node of that height which has these children.
    Node parent(const Children& children, int height);

    /// A cube that is full of one value: a group for each tier.
    Node solid(VoxelValue value, int height);

    /// The node of height `to` that has the same lowest corner as `node`. Going down, the voxels must fit.
    Node with_height(Node node, int from, int to);

    /// Gives a node an id, as a root needs.
    std::uint32_t store_root(Node root, int height);

    /// Adds all of a store that began empty. Returns the links that its nodes above the leaves have here, by
    /// the links that they had there.
    RawVector<std::uint32_t> absorb(const Store& piece);

    /// Ends a store that began empty: sorts the nodes by height and drops those above `top_height`. `roots`
    /// are changed to their new ids.
    std::pair<NodeArrays, Attributes> pack(std::span<std::uint32_t> roots, int top_height) &&;

private:
    std::uint32_t intern(std::span<const std::uint64_t> masks, std::span<const std::uint32_t> links,
                         std::uint8_t height);

    NodeArrays nodes_;
    AttributeStore attributes_;
    std::array<RunIndex, kMaxTiers> groups_;  // By height.
    /// Leaves of one colour differ only in how many voxels they have, which spares most look-ups.
    VoxelValue plain_;
    std::array<std::optional<std::uint32_t>, 65> plain_links_{};
};

/// Makes room for edits to append half as much again without moving the arrays.
void reserve_for_edits(NodeArrays& nodes, Attributes& attributes);

}  // namespace voxstage
