// A toolkit that cannot compile and link this, with this machine's host compiler, cannot build voxstage.

#include <bit>
#include <chrono>
#include <cmath>
#include <concepts>
#include <functional>
#include <span>

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

static_assert(CUDART_VERSION >= 12000, "voxstage needs CUDA 12 or later");

struct Fill {
    std::span<unsigned> values;

    __device__ void operator()(unsigned i) const { values[i] = __ballot_sync(~0U, i % 2 == 0); }
};

template <std::copyable Work>
__global__ void for_each_item(const __grid_constant__ Work work) {
    work(threadIdx.x);
}

int main() {
    const Fill fill{.values = {}};
    for_each_item<<<1, 32>>>(fill);
    return cudaGetLastError();
}
