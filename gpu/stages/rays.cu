#include "gpu/trace/kernels.cuh"

namespace voxstage {

template TraceKernels trace_kernels<StoreHits>(Query);
template TraceKernels trace_kernels<StoreFlags>(Query);
template TraceKernels trace_kernels<StoreFaces>(Query);

std::size_t walk_shared_bytes(int block_size, int tiers) {
    return SharedMemory::bytes(block_size, tiers);
}

}  // namespace voxstage
