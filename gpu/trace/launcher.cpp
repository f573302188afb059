#include "gpu/trace/launcher.hpp"

#include <utility>
#include <vector>

namespace voxstage {
namespace {

void launch(Kernel kernel, std::uint32_t blocks, std::uint32_t block_size, std::size_t shared_bytes,
            const void* first, const void* second, cudaStream_t stream) {
    std::array arguments{const_cast<void*>(first), const_cast<void*>(second)};
    cuda::check(
        cudaLaunchKernel(kernel, dim3(blocks), dim3(block_size), arguments.data(), shared_bytes, stream),
        "launching a kernel");
}

int device_attribute(cudaDeviceAttr attribute) {
    int value = 0;
    cuda::check(cudaDeviceGetAttribute(&value, attribute, cuda::current_device()),
                "asking for the device's size");
    return value;
}

}  // namespace

Launcher::Launcher()
    : multiprocessors_(device_attribute(cudaDevAttrMultiProcessorCount)),
      most_threads_(device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor)) {
    cuda::check(cudaMemcpy(skip_table_.data(), &kSkipTable, sizeof(SkipTable), cudaMemcpyHostToDevice),
                "uploading a table");
    cuda::check(cudaStreamSynchronize(nullptr), "uploading a table");
    constexpr int kUsualTiers = 6;
    const Shape usual = shape_of(trace_kernels<StoreHits>(Query::closest).teams, kUsualTiers);
    size_.resident_warps = multiprocessors_ * usual.resident_blocks * usual.block_size / kWarpSize;
}

void Launcher::set_block_size(int threads) {
    if (std::exchange(block_size_, threads) != threads) shapes_.clear();
}

Launcher::Shape Launcher::shape_of(Kernel kernel, int tiers) {
    Shape& best = shapes_[{kernel, tiers}];
    if (best.block_size > 0) return best;
    // The size that keeps the most threads resident, and of those the largest: each block copies the skip
    // table.
    for (const int size : block_size_ > 0 ? std::vector{block_size_} : std::vector{256, 128, 64}) {
        int blocks = 0;
        cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                                  walk_shared_bytes(size, tiers)),
                    "fitting a trace kernel to the device");
        if (best.block_size == 0 || blocks * size > best.resident_blocks * best.block_size)
            best = {size, blocks};
    }
    return best;
}

float Launcher::trace(Kernel kernel, Kernel timed, PassPlan how, PassArgs args, const void* work,
                      cudaStream_t stream) {
    args.skip_table = skip_table_.data();
    args.budget = how.budget;
    const int tiers = args.scene.tree.tiers;
    const Shape shape = shape_of(timed, tiers);
    const std::uint32_t rays_per_block = shape.block_size / (how.kind == PassKind::teams ? kWarpSize : 1);
    std::uint32_t blocks = divide_up(args.pass.count, rays_per_block);
    if (how.kind != PassKind::plain)
        blocks = std::min(blocks, divide_up(shape.resident_blocks * multiprocessors_ * how.quarters, 4U));
    launch(kernel, blocks, shape.block_size, walk_shared_bytes(shape.block_size, tiers), &args, work, stream);
    return static_cast<float>(shape.resident_blocks * shape.block_size) / static_cast<float>(most_threads_);
}

void Launcher::each(Kernel kernel, std::uint32_t count, const void* first, const void* second,
                    cudaStream_t stream) {
    constexpr std::uint32_t kBlockSize = 128;
    launch(kernel, divide_up(count, kBlockSize), kBlockSize, 0, first, second, stream);
}

}  // namespace voxstage
