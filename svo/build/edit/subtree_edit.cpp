#include "svo/build/edit/subtree_edit.hpp"

namespace voxstage {
namespace {

/// Three numbers of up to kMaxSide, as one.
std::uint64_t as_key(glm::ivec3 cell) {
    return std::uint64_t(cell.x) << 40 | std::uint64_t(cell.y) << 20 | std::uint64_t(cell.z);
}

}  // namespace

std::int64_t SubtreeEdit::count(Node node, int height) {
    if (height == 0 || node.mask == 0) return count_bits(node.mask);
    return counts_.get({node.mask, node.link, std::uint64_t(height)}, [&] {
        std::int64_t sum = 0;
        for (std::uint32_t i = 0; i < count_bits(node.mask); ++i)
            sum += count(store_.nodes()[node.link + i], height - 1);
        return sum;
    });
}

/// `change(bit, child)` gives each child's new version. A node whose children stay is not stored again.
template <class Change>
SubtreeEdit::Result SubtreeEdit::change_children(Node node, int height, Change change) {
    Children children;
    std::int64_t gain = 0;
    bool differs = false;
    for (std::uint32_t bit = 0; bit < 64; ++bit) {
        const Node old = store_.nodes().child(node, bit);
        const Result child = change(bit, old);
        children.add(bit, child.node);
        gain += child.gain;
        differs |= child.node != old;
    }
    return {differs ? store_.parent(children, height) : node, gain};
}

/// The new leaf has the voxels in `mask`, and those in `painted` become `paint(bit, old value)`.
template <class Paint>
SubtreeEdit::Result SubtreeEdit::change_leaf(Node leaf, std::uint64_t mask, std::uint64_t painted,
                                             Paint paint) {
    LeafValues voxels;
    store_.read_leaf(leaf, voxels);
    bool differs = mask != leaf.mask;
    for (std::uint64_t rest = painted; rest != 0; rest &= rest - 1) {
        const std::uint32_t bit = lowest_bit(rest);
        const VoxelValue value = paint(bit, voxels[bit]);
        differs |= std::exchange(voxels[bit], value) != value;
    }
    return {differs ? store_.leaf(mask, voxels) : leaf,
            std::int64_t{count_bits(mask)} - count_bits(leaf.mask)};
}

SubtreeEdit::Result SubtreeEdit::apply_to_leaf(Stroke stroke, std::uint64_t cells, VoxelValue value,
                                               Node leaf) {
    std::uint64_t mask = leaf.mask;
    if (stroke == Stroke::fill) mask |= cells;
    if (stroke == Stroke::erase) mask &= ~cells;
    return change_leaf(leaf, mask, mask & cells, [&](std::uint32_t /*bit*/, VoxelValue old) {
        return stroke == Stroke::fill ? value : VoxelValue{value.attribute, old.label};
    });
}

SubtreeEdit::Result SubtreeEdit::apply(Stroke stroke, const Brush& brush, VoxelValue value, Node node,
                                       int height, glm::ivec3 low) {
    if (node.mask == 0 && stroke != Stroke::fill) return {node};
    const std::int64_t width = width_at(height);
    const CellBox box{low, low + width_at(height)};
    const Cover cover = brush.cover(box);
    if (cover == Cover::none) return {node};
    if (cover == Cover::all && stroke == Stroke::erase) return {{}, -count(node, height)};
    if (cover == Cover::all && stroke == Stroke::fill) {
        if (!solids_[height]) solids_[height] = store_.solid(value, height);
        return {*solids_[height], width * width * width - count(node, height)};
    }
    if (height == 0)
        return apply_to_leaf(stroke, cover == Cover::all ? kAllChildren : brush.mask_at(low), value, node);

    const auto go_down = [&] {
        return change_children(node, height, [&](std::uint32_t bit, Node child) {
            return apply(stroke, brush, value, child, height - 1,
                         low + child_offset(bit) * width_at(height - 1));
        });
    };
    if (cover == Cover::some && !brush.is_box()) return go_down();
    // The brush is a box within this node, as in many others: a box of any size is little work.
    const CellBox part = (box & brush.bounds()) + -low;
    return results_.get({node.mask, node.link, std::uint64_t(height), as_key(part.low), as_key(part.high)},
                        go_down);
}

SubtreeEdit::Result SubtreeEdit::overlay(Node below, Node above, int height) {
    if (above.mask == 0 || above == below) return {below};
    if (below.mask == 0) return {above, count(above, height)};
    if (height == 0) {
        LeafValues paint;
        store_.read_leaf(above, paint);
        return change_leaf(below, below.mask | above.mask, above.mask,
                           [&](std::uint32_t bit, VoxelValue /*old*/) { return paint[bit]; });
    }
    return results_.get({below.mask, below.link, above.mask, above.link, std::uint64_t(height)}, [&] {
        return change_children(below, height, [&](std::uint32_t bit, Node child) {
            return overlay(child, store_.nodes().child(above, bit), height - 1);
        });
    });
}

}  // namespace voxstage
