#pragma once

#include <optional>

#include "svo/build/edit/brush.hpp"
#include "svo/tree/memo.hpp"
#include "svo/tree/store.hpp"

namespace voxstage {

enum class Stroke : std::uint8_t { fill, erase, paint };

/// Makes a new version of a subtree. It appends the groups on the paths to what changes and links to all the
/// others, so the old version stays whole (after Careil, Billeter and Eisemann 2020). An object serves one
/// stroke or one overlay.
class SubtreeEdit {
public:
    struct Result {
        Node node;
        std::int64_t gain = 0;  // In voxels.
    };

    explicit SubtreeEdit(Store& store) : store_(store) {}

    /// One stroke on the node whose lowest cell is `low`. Painting keeps the labels.
    Result apply(Stroke stroke, const Brush& brush, VoxelValue value, Node node, int height, glm::ivec3 low);

    /// The voxels of both, and where both have one, that of `above`.
    Result overlay(Node below, Node above, int height);

private:
    Result apply_to_leaf(Stroke stroke, std::uint64_t cells, VoxelValue value, Node leaf);
    template <class Paint>
    Result change_leaf(Node leaf, std::uint64_t mask, std::uint64_t painted, Paint paint);
    template <class Change>
    Result change_children(Node node, int height, Change change);
    std::int64_t count(Node node, int height);

    Store& store_;
    Memo<3, std::int64_t> counts_;
    Memo<5, Result> results_;
    std::array<std::optional<Node>, kMaxTiers> solids_{};  // Of the stroke's value, by height.
};

}  // namespace voxstage
