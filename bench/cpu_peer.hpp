#pragma once

#include <functional>
#include <string>

#include "bench/ray_method.hpp"
#include "cpu/simd/targets.hpp"

namespace voxstage::bench {

/// Another library with one scene built.
struct CpuPeer {
    MethodInfo info;
    /// Writes a Hit for each ray, on the calling thread.
    std::function<void(const RayCall&)> trace;
};

// Both are held to the instructions of `target`, as we are.

/// Finds only each hit's t.
CpuPeer nanovdb_peer(const Octree& tree, const SimdTarget& target);
/// Finds all that a RayCaster does.
CpuPeer embree_peer(const Octree& tree, const SimdTarget& target, bool quick);

/// Such as "3.13.5".
std::string embree_version();

}  // namespace voxstage::bench
