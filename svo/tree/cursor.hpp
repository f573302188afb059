#pragma once

#include <cstdint>

#include <glm/vector_relational.hpp>

#include "svo/tree/octree_view.hpp"

namespace voxstage {

inline constexpr int kLeafWidth = 4;
inline constexpr std::uint64_t kAllChildren = ~std::uint64_t{0};

/// A node of the tree and the place where it was reached. All code but the ray walks reads the tree this way.
///
/// The place belongs to the cursor and not to the node, so one stored node may be reached at many places.
/// A voxel is given as its cell and its *slot*: where AttributeView finds its attribute. Voxels may share a
/// slot, so a slot neither identifies a voxel nor counts those before it.
class Cursor {
public:
    /// At the root.
    SVO_HOST_DEVICE explicit Cursor(const OctreeView& tree) : Cursor(tree, tree.root, 1 << (2 * tree.tiers)) {
        low_ = -tree.origin;
    }

    /// At a stored node, placed at the origin: for work that depends only on what the node holds.
    SVO_HOST_DEVICE Cursor(const OctreeView& tree, std::uint32_t id, int width)
        : masks_(tree.masks), links_(tree.links), id_(id), width_(width) {}

    /// Names the stored node. Cursors with the same id have the same voxels and attributes under them.
    SVO_HOST_DEVICE std::uint32_t id() const { return id_; }

    /// The node covers the cells [low, low + width).
    SVO_HOST_DEVICE glm::ivec3 low() const { return low_; }
    SVO_HOST_DEVICE int width() const { return width_; }

    /// The children of a leaf are voxels, and those of any other node are nodes.
    SVO_HOST_DEVICE bool is_leaf() const { return width_ == kLeafWidth; }

    /// Bit x + 4y + 16z is set if that child is occupied.
    SVO_HOST_DEVICE std::uint64_t mask() const { return masks_[id_]; }

    /// Whether it has the very children of a cursor in the same arrays.
    bool shares_children_with(const Cursor& other) const {
        return mask() == other.mask() && links_[id_] == other.links_[other.id_];
    }

    /// Descends to an occupied child. Not for a leaf.
    SVO_HOST_DEVICE Cursor child(std::uint32_t bit) const {
        return child_at(bit, links_[id_] + children_before(mask(), bit));
    }

    /// The slot of one of a leaf's voxels.
    SVO_HOST_DEVICE std::uint32_t slot(std::uint32_t bit) const {
        return links_[id_] + children_before(mask(), bit);
    }

    /// A leaf's voxels have consecutive slots from this one, in the order of their bits.
    std::uint32_t first_slot() const { return links_[id_]; }

    /// Calls `visit(child)` for each child, in the order of their bits. Not for a leaf.
    template <class Visit>
    void for_each_child(Visit&& visit) const {
        std::uint32_t id = links_[id_];
        for (std::uint64_t rest = mask(); rest != 0; rest &= rest - 1)
            visit(child_at(lowest_bit(rest), id++));
    }

    /// Calls `visit(node)` for each node below that is `width` cells wide, or for this one if it is no wider.
    template <class Visit>
    void for_each_node(int width, Visit&& visit) const {
        if (width_ <= width || is_leaf()) return visit(*this);
        for_each_child([&](const Cursor& node) { node.for_each_node(width, visit); });
    }

    /// Calls `visit(cell, slot)` for the voxels below, depth first, skipping each node that `enters` rejects.
    template <class Enters, class Visit>
    void search(Enters&& enters, Visit&& visit) const {
        if (!enters(*this)) return;
        if (!is_leaf()) return for_each_child([&](const Cursor& node) { node.search(enters, visit); });
        std::uint32_t next_slot = first_slot();
        for (std::uint64_t rest = mask(); rest != 0; rest &= rest - 1) {
            visit(low_ + child_offset(lowest_bit(rest)), next_slot++);
        }
    }

    /// Calls `visit(cell, slot)` for the voxels in the box [low, high).
    template <class Visit>
    void for_each_voxel_in(glm::ivec3 low, glm::ivec3 high, Visit&& visit) const {
        const auto meets_box = [&](glm::ivec3 corner, int width) {
            return glm::all(glm::lessThan(corner, high)) && glm::all(glm::lessThan(low, corner + width));
        };
        search([&](const Cursor& node) { return meets_box(node.low_, node.width_); },
               [&](glm::ivec3 cell, std::uint32_t voxel_slot) {
                   if (meets_box(cell, 1)) visit(cell, voxel_slot);
               });
    }

private:
    SVO_HOST_DEVICE Cursor child_at(std::uint32_t bit, std::uint32_t id) const {
        Cursor node = *this;
        node.id_ = id;
        node.width_ = width_ / 4;
        node.low_ = low_ + child_offset(bit) * node.width_;
        return node;
    }

    const std::uint64_t* masks_;
    const std::uint32_t* links_;
    std::uint32_t id_;
    int width_;
    glm::ivec3 low_{0};
};

}  // namespace voxstage
