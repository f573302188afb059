#include "svo/tree/octree.hpp"

#include <algorithm>

#include "svo/tree/inner_table.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {

int depth_for_size(glm::ivec3 size) {
    return std::countr_zero(std::bit_ceil(static_cast<unsigned>(std::max({size.x, size.y, size.z, 1}))));
}

Octree::Octree() : roots_(1), box_{glm::ivec3(0), glm::ivec3(0)} {
    nodes_.masks.push_back(0);
    nodes_.links.push_back(0);
    std::fill(nodes_.packed_below.begin() + 1, nodes_.packed_below.end(), 1);
}

Octree Octree::counted(NodeArrays nodes, std::span<const std::uint32_t> roots, const CellBox& box) {
    using Counts = InnerTable<std::uint64_t>;
    const auto count_of = [](const Cursor& node, const Counts& counts) -> std::uint64_t {
        return node.is_leaf() ? count_bits(node.mask()) : counts[node];
    };
    Octree tree(std::move(nodes), std::vector<Root>(roots.size()), box);
    Counts counts;
    counts.extend(tree, [&](const Cursor& node, const Counts& lower) {
        std::uint64_t count = 0;
        node.for_each_child([&](const Cursor& child) { count += count_of(child, lower); });
        return count;
    });
    for (std::size_t i = 0; i < roots.size(); ++i)
        tree.roots_[i] = {roots[i], count_of({tree.view(), roots[i], width_at(tree.tiers() - 1)}, counts)};
    return tree;
}

void Octree::for_each_range(int lowest, std::size_t from, const VisitRange& visit) const {
    for (int height = lowest; from == 0 && height <= kTopHeight; ++height) {
        const std::size_t first = nodes_.packed_below[height];
        const std::size_t count = nodes_.packed_below[height + 1] - first;
        parallel_ranges(
            count, std::max<std::size_t>(count / 256, 1024),
            [&](std::size_t begin, std::size_t end) { visit(first + begin, first + end, height); });
    }

    std::size_t id = node_count();
    std::size_t group = nodes_.appended.size();
    while (group > 0 && id > from) id -= nodes_.appended[--group].count;
    for (const auto [count, height] : nodes_.appended.span().subspan(group)) {
        if (height >= lowest) visit(id, id + count, height);
        id += count;
    }
}

}  // namespace voxstage
