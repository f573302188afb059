#pragma once

#include <array>
#include <vector>

#include "svo/tree/store.hpp"

namespace voxstage {

/// Copies subtrees into a store, each stored node once.
class Transplant {
public:
    /// `materials` gives the new index for each old one, or is empty to keep them.
    Transplant(NodeArrays nodes, Attributes attributes, Store& to, std::vector<std::uint8_t> materials = {})
        : from_(std::move(nodes), std::move(attributes)),
          to_(to),
          materials_(std::move(materials)),
          links_(from_.nodes().size(), kNoVoxel) {}

    Node copy(std::uint32_t id, int height);

private:
    Node copy_leaf(Node leaf);

    const Store from_;
    Store& to_;
    std::vector<std::uint8_t> materials_;
    std::vector<std::uint32_t> links_;  // Of the nodes that are copied, by their old ids.
    std::array<Attribute, 64> voxels_;
};

}  // namespace voxstage
