#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "svo/tree/cursor.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage {

/// The smallest depth whose tree holds a box of `size` cells.
int depth_for_size(glm::ivec3 size);

/// Owns the arrays that OctreeView describes.
class Octree {
public:
    /// A tree without voxels: a root without children.
    Octree();

    /// `masks` describe a tree whose tight box is [0, size): the root's, then each tier's in the order of
    /// their parents. Its voxels get the slots 0, 1, 2... in that order too. Throws Error if the masks do not
    /// form a tree of that depth.
    Octree(glm::ivec3 size, RawVector<std::uint64_t> masks);

    Cursor root() const { return Cursor(view()); }
    OctreeView view() const { return {masks_.data(), links_.data(), size_, depth(), tiers()}; }

    /// A view of the arrays where `place(span)` puts them, such as on the GPU.
    template <class Place>
    OctreeView view(Place place) const {
        return {place(std::span(masks_)), place(std::span(links_)), size_, depth(), tiers()};
    }

    glm::ivec3 size() const { return size_; }
    int depth() const { return depth_for_size(size_); }
    int tiers() const { return tiers_for_depth(depth()); }
    std::uint64_t voxel_count() const { return voxel_count_; }
    std::size_t node_count() const { return masks_.size(); }
    std::uint64_t bytes() const { return node_count() * (sizeof(masks_[0]) + sizeof(links_[0])); }

    /// The nodes above the leaves have the ids below this.
    std::size_t inner_node_count() const { return tier_begin_[tiers() - 1]; }

    /// For tables by node id: calls `visit` once for each stored node above the leaves, however many parents
    /// it has. It runs on all threads, and reaches a node only after its children.
    void for_each_inner_node(const std::function<void(const Cursor&)>& visit) const;

    /// Calls `visit(cell, slot)` for each voxel, depth first.
    template <class Visit>
    void for_each_voxel(Visit visit) const {
        root().search([](const Cursor&) { return true; }, visit);
    }

private:
    glm::ivec3 size_;
    RawVector<std::uint64_t> masks_;
    RawVector<std::uint32_t> links_;
    std::vector<std::size_t> tier_begin_;
    std::uint64_t voxel_count_ = 0;
};

}  // namespace voxstage
