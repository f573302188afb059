#pragma once

#include <utility>

#include "svo/tree/octree.hpp"

namespace voxstage {

/// A value for each stored node from the height kLowest up. It follows a scene's edits at the cost of what
/// they append.
template <class T, int kLowest = 1>
class InnerTable {
public:
    /// `compute(node, table)` gives a node's value, and may ask the table for those of its children. All
    /// trees given to one table must share their arrays.
    template <class Compute>
    void extend(const Octree& tree, Compute compute) {
        const std::size_t needed = tree.node_count() - tree.nodes().packed_below[kLowest];
        const std::size_t known = values_.size();
        if (needed <= known) return;
        InnerTable longer = std::exchange(*this, {});  // If it throws, no half-made values stay.
        longer.first_ = tree.nodes().packed_below[kLowest];
        T* values = longer.values_.grow(needed - known) - known;
        const OctreeView view = tree.view();
        tree.for_each_range(kLowest, known == 0 ? 0 : longer.first_ + known,
                            [&](std::size_t begin, std::size_t end, int height) {
                                // In a world of blocks, millions of nodes have the children of a few hundred.
                                std::array<std::uint32_t, 509> last_by_link;
                                last_by_link.fill(kNoVoxel);
                                for (auto id = static_cast<std::uint32_t>(begin); id < end; ++id) {
                                    const Node node = tree.nodes()[id];
                                    const std::uint32_t last =
                                        std::exchange(last_by_link[node.link % last_by_link.size()], id);
                                    values[id - longer.first_] =
                                        last != kNoVoxel && tree.nodes()[last] == node
                                            ? values[last - longer.first_]
                                            : compute(Cursor(view, id, width_at(height)), longer);
                                }
                            });
        *this = std::move(longer);
    }

    const T& operator[](const Cursor& node) const { return values_[node.id() - first_]; }

    /// By id, from the first of those nodes on.
    const SharedArray<T>& values() const { return values_; }

private:
    SharedArray<T> values_;
    std::uint32_t first_ = 0;
};

}  // namespace voxstage
