#pragma once

#include <cstdint>

#include "svo/trace/ray.hpp"

namespace voxstage::bench {

/// Marches through a mask grid with a thread per ray, and waits for it. All pointers are to device memory.
void trace_nanovdb_on_gpu(const void* grid, const Ray* rays, float* t, std::uint32_t count, int block_size);

}  // namespace voxstage::bench
