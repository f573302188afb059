// The GridBuilder of NanoVDB 32.4 cannot make a mask grid, so the nodes are laid out here. The library then
// finds their boxes and validates the whole.

#include "bench/nanovdb_grid.hpp"

#include <bit>
#include <cstring>
#include <set>

#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/GridStats.h>
#include <nanovdb/util/GridValidator.h>
#include <nanovdb/util/HostBuffer.h>

#include "svo/util/error.hpp"

namespace voxstage::bench {
namespace {

using nanovdb::Coord;
using Root = nanovdb::NanoRoot<nanovdb::ValueMask>;
using Upper = Root::ChildNodeType;
using Lower = Upper::ChildNodeType;
using Leaf = Lower::ChildNodeType;

Coord to_coord(glm::ivec3 cell) {
    return {cell.x, cell.y, cell.z};
}

template <class Node>
Coord origin_of(Coord cell) {
    return cell & ~Node::MASK;
}

struct NodeOrigins {
    std::set<Coord> uppers, lowers;
    std::uint32_t leaf_count = 0;
};

NodeOrigins find_nodes(const Octree& tree) {
    NodeOrigins nodes;
    if (tree.voxel_count() == 0) return nodes;
    // Our nodes of this width lie within one lower node, and have a leaf in each octant with voxels.
    tree.root().for_each_node(2 * Leaf::DIM, [&](const Cursor& block) {
        nodes.uppers.insert(origin_of<Upper>(to_coord(block.low())));
        nodes.lowers.insert(origin_of<Lower>(to_coord(block.low())));
        unsigned octants = 0;
        block.for_each_node(kLeafWidth, [&](const Cursor& node) {
            const glm::ivec3 octant = (node.low() - block.low()) / static_cast<int>(Leaf::DIM);
            octants |= 1U << (octant.x + 2 * octant.y + 4 * octant.z);
        });
        nodes.leaf_count += std::popcount(octants);
    });
    return nodes;
}

/// A child that is not there yet takes the place `unused`.
template <class Node, class Child>
Child& child_for(Node& node, Coord cell, Child*& unused) {
    const std::uint32_t offset = Node::CoordToOffset(cell);
    if (!node.childMask().isOn(offset)) {
        unused->data()->setOrigin(origin_of<Child>(cell));
        node.data()->mChildMask.setOn(offset);
        node.data()->setChild(offset, unused++);
    }
    return *node.data()->getChild(offset);
}

void describe(nanovdb::GridData& grid, std::size_t bytes) {
    grid.mMagic = NANOVDB_MAGIC_NUMBER;
    grid.mChecksum = nanovdb::GridChecksum::EMPTY;
    grid.mVersion = nanovdb::Version();
    grid.mGridCount = 1;
    grid.mGridSize = bytes;
    grid.mMap.set(1.0, nanovdb::Vec3d(0), 1.0);
    grid.mVoxelSize = nanovdb::Vec3R(1);
    grid.mGridClass = nanovdb::GridClass::Topology;
    grid.mGridType = nanovdb::GridType::Mask;
}

}  // namespace

NanoVdbGrid build_nanovdb_grid(const Octree& tree) {
    const NodeOrigins nodes = find_nodes(tree);
    const auto upper_count = static_cast<std::uint32_t>(nodes.uppers.size());
    const auto lower_count = static_cast<std::uint32_t>(nodes.lowers.size());
    const std::size_t root_at = sizeof(nanovdb::MaskGrid) + sizeof(nanovdb::MaskTree);
    const std::size_t uppers_at = root_at + Root::memUsage(upper_count);
    const std::size_t lowers_at = uppers_at + upper_count * sizeof(Upper);
    const std::size_t leaves_at = lowers_at + lower_count * sizeof(Lower);
    const std::size_t bytes = leaves_at + nodes.leaf_count * sizeof(Leaf);

    const auto buffer = std::make_shared<nanovdb::HostBuffer>(bytes);
    std::memset(buffer->data(), 0, bytes);
    auto& grid = *reinterpret_cast<nanovdb::MaskGrid*>(buffer->data());
    auto& root = *reinterpret_cast<Root*>(buffer->data() + root_at);
    auto* upper = reinterpret_cast<Upper*>(buffer->data() + uppers_at);
    auto* lower = reinterpret_cast<Lower*>(buffer->data() + lowers_at);
    auto* leaf = reinterpret_cast<Leaf*>(buffer->data() + leaves_at);

    describe(*grid.data(), bytes);
    auto& counts = *grid.tree().data();
    counts.setRoot(&root);
    counts.setFirstNode(upper);
    counts.setFirstNode(lower);
    counts.setFirstNode(leaf);
    counts.mNodeCount[Upper::LEVEL] = upper_count;
    counts.mNodeCount[Lower::LEVEL] = lower_count;
    counts.mNodeCount[Leaf::LEVEL] = nodes.leaf_count;
    counts.mVoxelCount = tree.voxel_count();
    for (const Coord origin : nodes.uppers) {
        upper->data()->setOrigin(origin);
        root.data()->tile(root.data()->mTableSize++)->setChild(origin, upper++, root.data());
    }

    tree.root().for_each_node(kLeafWidth, [&](const Cursor& node) {
        if (node.mask() == 0) return;
        const Coord low = to_coord(node.low());
        Upper& above = *root.data()->getChild(root.probeTile(low));
        auto& voxels = child_for(child_for(above, low, lower), low, leaf).data()->mValueMask;
        for (std::uint64_t rest = node.mask(); rest != 0; rest &= rest - 1)
            voxels.setOn(Leaf::CoordToOffset(low + to_coord(child_offset(lowest_bit(rest)))));
    });

    nanovdb::gridStats(grid, nanovdb::StatsMode::BBox);
    if (const std::string fault = nanovdb::GridValidator<nanovdb::ValueMask>::check(grid); !fault.empty())
        throw failure("NanoVDB refuses the grid: {}", fault);
    return {std::as_bytes(std::span(buffer->data(), bytes)), buffer};
}

std::string nanovdb_version() {
    return fmt::format("{}.{}.{}", NANOVDB_MAJOR_VERSION_NUMBER, NANOVDB_MINOR_VERSION_NUMBER,
                       NANOVDB_PATCH_VERSION_NUMBER);
}

}  // namespace voxstage::bench
