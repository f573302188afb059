#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "svo/tree/octree.hpp"

namespace voxstage::bench {

/// A nanovdb::FloatGrid whose active voxels are a tree's cells, at the same coordinates. It holds no
/// pointers, so a copy of its bytes is a grid too.
struct NanoVdbGrid {
    std::span<const std::byte> bytes;
    std::shared_ptr<void> owner;
};

NanoVdbGrid build_nanovdb_grid(const Octree& tree);

}  // namespace voxstage::bench
