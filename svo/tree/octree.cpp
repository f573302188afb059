#include "svo/tree/octree.hpp"

#include <algorithm>
#include <numeric>

#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// Numbers the children of one tier from `first_child`, and returns how many there are.
std::uint64_t link_tier(std::span<const std::uint64_t> masks, std::uint32_t* links,
                        std::uint64_t first_child) {
    constexpr std::size_t kBlock = 1 << 16;
    const std::size_t blocks = divide_up(masks.size(), kBlock);
    std::vector<std::uint64_t> children_ahead(blocks + 1);
    const auto block_end = [&](std::size_t block) { return std::min(masks.size(), (block + 1) * kBlock); };

    parallel_for(blocks, [&](std::size_t block) {
        std::uint32_t children = 0;
        for (std::size_t node = block * kBlock; node < block_end(block); ++node) {
            links[node] = children;
            children += count_bits(masks[node]);
        }
        children_ahead[block + 1] = children;
    });
    std::partial_sum(children_ahead.begin(), children_ahead.end(), children_ahead.begin());
    parallel_for(blocks, [&](std::size_t block) {
        const auto offset = static_cast<std::uint32_t>(first_child + children_ahead[block]);
        for (std::size_t node = block * kBlock; node < block_end(block); ++node) links[node] += offset;
    });
    return children_ahead.back();
}

}  // namespace

int depth_for_size(glm::ivec3 size) {
    return std::countr_zero(std::bit_ceil(static_cast<unsigned>(std::max({size.x, size.y, size.z, 1}))));
}

Octree::Octree() : Octree(glm::ivec3(0), RawVector<std::uint64_t>(1, 0)) {}

Octree::Octree(glm::ivec3 size, RawVector<std::uint64_t> masks) : size_(size), masks_(std::move(masks)) {
    if (depth() > kMaxDepth) {
        throw failure("{}x{}x{} cells is past the limit of {} per axis", size.x, size.y, size.z, kMaxSide);
    }
    if (masks_.size() > kMaxVoxels)
        throw failure("{} nodes is past the limit of {}", masks_.size(), kMaxVoxels);
    links_.resize(masks_.size());

    tier_begin_ = {0};
    std::uint64_t count = 1;
    for (int tier = 0; tier < tiers(); ++tier) {
        const std::size_t begin = tier_begin_.back();
        if (count > masks_.size() - begin) throw failure("tier {} of the tree lacks nodes", tier);
        tier_begin_.push_back(begin + count);
        const std::uint64_t first_child = tier + 1 < tiers() ? begin + count : 0;
        count = link_tier(std::span(masks_).subspan(begin, count), links_.data() + begin, first_child);
    }
    if (tier_begin_.back() != masks_.size()) throw failure("the tree has nodes without a parent");
    if (count > kMaxVoxels) throw failure("{} voxels is past the limit of {}", count, kMaxVoxels);
    voxel_count_ = count;
}

void Octree::for_each_inner_node(const std::function<void(const Cursor&)>& visit) const {
    const OctreeView tree = view();
    for (int tier = tiers() - 2, width = 4 * kLeafWidth; tier >= 0; --tier, width *= 4) {
        const std::size_t first = tier_begin_[tier];
        parallel_ranges(tier_begin_[tier + 1] - first, 1024, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i)
                visit({tree, static_cast<std::uint32_t>(first + i), width});
        });
    }
}

}  // namespace voxstage
