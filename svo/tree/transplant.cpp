#include "svo/tree/transplant.hpp"

namespace voxstage {

Node Transplant::copy(std::uint32_t id, int height) {
    const Node node = from_.nodes()[id];
    if (links_[id] == kNoVoxel && height == 0) {
        links_[id] = copy_leaf(node).link;
    } else if (links_[id] == kNoVoxel) {
        Children children;
        std::uint32_t child = node.link;
        for (std::uint64_t rest = node.mask; rest != 0; rest &= rest - 1)
            children.add(lowest_bit(rest), copy(child++, height - 1));
        links_[id] = to_.parent(children, height).link;
    }
    return {node.mask, links_[id]};
}

Node Transplant::copy_leaf(Node leaf) {
    from_.read_leaf(leaf, voxels_);
    for (std::uint64_t rest = leaf.mask; rest != 0 && rename_; rest &= rest - 1) {
        std::uint8_t& material = voxels_[lowest_bit(rest)].attribute.material;
        material = rename_(material);
    }
    return to_.leaf(leaf.mask, voxels_);
}

}  // namespace voxstage
