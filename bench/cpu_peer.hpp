#pragma once

#include <functional>
#include <span>

#include "bench/method.hpp"
#include "cpu/simd/targets.hpp"

namespace voxstage::bench {

/// Another library with one scene built, and one way to call it.
struct CpuPeer {
    MethodInfo info;
    /// Writes each ray's t, on the calling thread.
    std::function<void(Query query, std::span<const Ray> rays, float* t)> trace;
};

/// Both are held to the instructions of `target`, as we are.
std::vector<CpuPeer> nanovdb_peers(const Octree& tree, const SimdTarget& target);
std::vector<CpuPeer> embree_peers(const Octree& tree, const SimdTarget& target, bool quick);

}  // namespace voxstage::bench
