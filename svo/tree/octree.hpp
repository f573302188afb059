#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "svo/tree/octree_view.hpp"
#include "svo/util/raw_vector.hpp"

namespace voxstage {

/// The smallest depth whose tree holds a box of `size` cells.
int depth_for_size(glm::ivec3 size);

/// Owns the arrays that OctreeView describes.
class Octree {
public:
    /// A tree without voxels: a root without children.
    Octree();

    /// `masks` are those of all nodes, tier by tier, for a tree whose tight box is [0, size). The links
    /// follow from them. Throws Error if they do not form a tree of that depth.
    Octree(glm::ivec3 size, RawVector<std::uint64_t> masks);

    OctreeView view() const;
    glm::ivec3 size() const { return size_; }
    int depth() const { return depth_for_size(size_); }
    int tiers() const { return tiers_for_depth(depth()); }
    std::uint64_t voxel_count() const { return voxel_count_; }
    std::span<const std::uint64_t> masks() const { return masks_; }
    std::span<const std::uint32_t> links() const { return links_; }
    std::uint64_t bytes() const { return masks().size_bytes() + links().size_bytes(); }

    /// The index of the first node of `tier`; for tiers(), the number of nodes.
    std::size_t tier_begin(int tier) const { return tier_begin_[tier]; }

    /// Calls `visit(lowest cell, node index)` for each node of `tier`, in index order.
    void for_each_node(int tier, const std::function<void(glm::ivec3, std::uint32_t)>& visit) const;

    /// Calls `visit(cell, voxel index)` for each voxel, in index order.
    template <class Visit>
    void for_each_voxel(Visit visit) const {
        for_each_node(tiers() - 1, [&](glm::ivec3 corner, std::uint32_t leaf) {
            std::uint32_t voxel = links_[leaf];
            for (std::uint64_t rest = masks_[leaf]; rest != 0; rest &= rest - 1) {
                visit(corner + child_offset(std::countr_zero(rest)), voxel++);
            }
        });
    }

private:
    glm::ivec3 size_;
    RawVector<std::uint64_t> masks_;
    RawVector<std::uint32_t> links_;
    std::vector<std::size_t> tier_begin_;
    std::uint64_t voxel_count_ = 0;
};

}  // namespace voxstage
