#include "bench/gpu_nanovdb.hpp"
#include "bench/nanovdb_march.hpp"
#include "gpu/cuda/resources.hpp"

namespace voxstage::bench {
namespace {

__global__ void march_rays(const nanovdb::MaskGrid* __restrict__ grid, const Ray* __restrict__ rays,
                           float* __restrict__ t, std::uint32_t count) {
    const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const Ray ray = rays[i];
    t[i] = march::first_voxel(*grid, ray);
}

}  // namespace

void trace_nanovdb_on_gpu(const void* grid, const Ray* rays, float* t, std::uint32_t count, int block_size) {
    march_rays<<<divide_up<std::uint32_t>(count, block_size), block_size, 0, cudaStreamPerThread>>>(
        static_cast<const nanovdb::MaskGrid*>(grid), rays, t, count);
    cuda::check(cudaGetLastError(), "launching NanoVDB");
    cuda::check(cudaStreamSynchronize(cudaStreamPerThread), "running NanoVDB");
}

}  // namespace voxstage::bench
