#include <nanovdb/NanoVDB.h>
#include <nanovdb/util/HDDA.h>
#include <nanovdb/util/Ray.h>

#include "bench/gpu_nanovdb.hpp"
#include "gpu/cuda/resources.hpp"

namespace voxstage::bench {
namespace {

__global__ void first_active(const nanovdb::FloatGrid* __restrict__ grid, const Ray* __restrict__ rays,
                             float* __restrict__ t, std::uint32_t count) {
    const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const Ray ray = rays[i];
    const auto vector = [](glm::vec3 v) { return nanovdb::Vec3f(v.x, v.y, v.z); };
    nanovdb::Ray<float> theirs(vector(ray.origin), vector(ray.direction), ray.t_min);
    auto accessor = grid->getAccessor();
    nanovdb::Coord cell;
    float found = 0;
    t[i] = nanovdb::firstActive(theirs, accessor, cell, found) ? found : kInfinity;
}

}  // namespace

void trace_nanovdb_on_gpu(const void* grid, const Ray* rays, float* t, std::uint32_t count, int block_size) {
    first_active<<<divide_up<std::uint32_t>(count, block_size), block_size, 0, cudaStreamPerThread>>>(
        static_cast<const nanovdb::FloatGrid*>(grid), rays, t, count);
    cuda::check(cudaGetLastError(), "launching NanoVDB");
    cuda::check(cudaStreamSynchronize(cudaStreamPerThread), "running NanoVDB");
}

}  // namespace voxstage::bench
