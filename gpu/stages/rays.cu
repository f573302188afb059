#include "gpu/trace/kernels.cuh"
#include "svo/trace/stretches.hpp"

namespace voxstage {

template TraceKernels trace_kernels<StoreHits>(Query);
template TraceKernels trace_kernels<StoreFlags>(Query);
template TraceKernels trace_kernels<StoreFaces>(Query);
template Kernel for_each_kernel<FindStretches>();

std::size_t walk_shared_bytes(int block_size, int tiers) {
    return SharedMemory::bytes(block_size, tiers);
}

}  // namespace voxstage
