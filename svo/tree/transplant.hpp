#pragma once

#include <functional>
#include <vector>

#include "svo/tree/store.hpp"

namespace voxstage {

/// Copies subtrees into a store, each stored node once.
class Transplant {
public:
    /// Gives a material's new index. Without one they stay.
    using Rename = std::function<std::uint8_t(std::uint8_t)>;

    Transplant(NodeArrays nodes, Attributes attributes, Store& to, Rename rename = {})
        : from_(std::move(nodes), std::move(attributes)),
          to_(to),
          rename_(std::move(rename)),
          links_(from_.nodes().size(), kNoVoxel) {}

    Node copy(std::uint32_t id, int height);

private:
    Node copy_leaf(Node leaf);

    const Store from_;
    Store& to_;
    Rename rename_;
    std::vector<std::uint32_t> links_;  // Of the nodes that are copied, by their old ids.
    LeafValues voxels_;
};

}  // namespace voxstage
