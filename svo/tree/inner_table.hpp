#pragma once

#include <utility>

#include "svo/tree/octree.hpp"

namespace voxstage {

/// A value for each stored node above the leaves. It follows a scene's edits at the cost of what they append.
template <class T>
class InnerTable {
public:
    /// `compute(node, table)` gives a node's value, and may ask the table for those of its children. All
    /// trees given to one table must share their arrays.
    template <class Compute>
    void extend(const Octree& tree, Compute compute) {
        const std::size_t needed = tree.node_count() - tree.first_inner_node();
        const std::size_t known = values_.size();
        if (needed <= known) return;
        InnerTable longer = std::exchange(*this, {});  // If it throws, no half-made values stay.
        longer.first_ = tree.first_inner_node();
        T* values = longer.values_.grow(needed - known) - known;
        tree.for_each_inner_node(known == 0 ? 0 : longer.first_ + known, [&](const Cursor& node) {
            values[node.id() - longer.first_] = compute(node, longer);
        });
        *this = std::move(longer);
    }

    const T& operator[](const Cursor& node) const { return values_[node.id() - first_]; }

    /// By id, from the tree's first_inner_node() on.
    const SharedArray<T>& values() const { return values_; }

private:
    SharedArray<T> values_;
    std::uint32_t first_ = 0;
};

}  // namespace voxstage
