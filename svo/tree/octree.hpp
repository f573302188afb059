#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "svo/tree/arrays.hpp"
#include "svo/tree/cell_box.hpp"

namespace voxstage {

/// The smallest depth whose tree holds a box of `size` cells.
int depth_for_size(glm::ivec3 size);

/// The height of that tree's root.
inline int height_for_size(glm::ivec3 size) {
    return tiers_for_depth(depth_for_size(size)) - 1;
}

/// A frame of an animation, or the whole of a still scene.
struct Root {
    std::uint32_t id = 0;
    std::uint64_t voxel_count = 0;
};

/// Some roots in shared arrays, of which one is shown. It never changes, and copies are cheap.
class Octree {
public:
    /// A tree without voxels: a root without children.
    Octree();

    /// The voxels of all roots lie in `box` of their cube, whose height is the least that holds it.
    Octree(NodeArrays nodes, std::vector<Root> roots, const CellBox& box, std::size_t shown = 0)
        : nodes_(std::move(nodes)), roots_(std::move(roots)), box_(box), shown_(shown) {}

    /// The same, but it counts the voxels.
    static Octree counted(NodeArrays nodes, std::span<const std::uint32_t> roots, const CellBox& box);

    Cursor root() const { return Cursor(view()); }
    OctreeView view() const {
        return {
            nodes_.masks.data(), nodes_.links.data(), size(), depth(), tiers(), roots_[shown_].id, box_.low};
    }

    glm::ivec3 size() const { return box_.size(); }
    int depth() const { return depth_for_size(box_.high); }
    int tiers() const { return tiers_for_depth(depth()); }
    std::uint64_t voxel_count() const { return roots_[shown_].voxel_count; }
    std::size_t node_count() const { return nodes_.size(); }
    std::uint64_t bytes() const { return nodes_.bytes(); }

    const NodeArrays& nodes() const { return nodes_; }
    const CellBox& box() const { return box_; }
    std::span<const Root> roots() const { return roots_; }
    std::size_t shown() const { return shown_; }
    Octree showing(std::size_t root) const { return {nodes_, roots_, box_, root}; }

    /// All nodes with a lower id are leaves.
    std::uint32_t first_inner_node() const { return nodes_.packed_below[1]; }

    /// Calls `visit` with the ids of the stored nodes from the height `lowest` up: each once, however many
    /// parents it has, and only after its children. `from` is 0, or the node_count() of an earlier tree in
    /// the same arrays, whose nodes are then skipped. It may run on all threads.
    using VisitRange = std::function<void(std::size_t begin, std::size_t end, int height)>;
    void for_each_range(int lowest, std::size_t from, const VisitRange& visit) const;

    /// Calls `visit(cell, slot)` for each voxel, depth first.
    template <class Visit>
    void for_each_voxel(Visit visit) const {
        root().search([](const Cursor&) { return true; }, visit);
    }

private:
    NodeArrays nodes_;
    std::vector<Root> roots_;
    CellBox box_;
    std::size_t shown_ = 0;
};

}  // namespace voxstage
