#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "svo/tree/octree.hpp"

namespace voxstage::bench {

/// A nanovdb::MaskGrid, which has a bit for each voxel and no values. Its active voxels are a tree's cells,
/// at the same coordinates. It holds no pointers, so a copy of its bytes is a grid too.
struct NanoVdbGrid {
    std::span<const std::byte> bytes;
    std::shared_ptr<void> owner;
};

NanoVdbGrid build_nanovdb_grid(const Octree& tree);

/// Such as "32.4.2".
std::string nanovdb_version();

}  // namespace voxstage::bench
