#include <algorithm>

#include "gpu/trace/plain.cuh"
#include "gpu/trace/refill.cuh"

namespace voxstage {
namespace {

using Kernel = void (*)(PassArgs);

template <Query kQuery, bool kCounted>
Kernel kernel_for(PassKind kind, const PassArgs& args) {
    const bool budgeted = args.budget != kUnlimited;
    if (kind == PassKind::teams) return trace_teams<kQuery, kCounted>;
    if (kind == PassKind::refill)
        return budgeted ? trace_refill<kQuery, kCounted, true> : trace_refill<kQuery, kCounted, false>;
    return budgeted || args.queue.list != nullptr ? trace_plain<kQuery, kCounted>
                                                  : trace_single<kQuery, kCounted>;
}

}  // namespace

PassLauncher::PassLauncher() : skip_table_(1) {
    cuda::check(cudaMemcpy(skip_table_.data(), &kSkipTable, sizeof(SkipTable), cudaMemcpyHostToDevice),
                "uploading a table");
    cuda::check(cudaStreamSynchronize(nullptr), "uploading a table");
    cuda::check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, 0),
                "asking for the device's size");
    constexpr int kUsualTiers = 6;
    resident_warps_ = resident_blocks(reinterpret_cast<const void*>(trace_teams<Query::closest, false>),
                                      SharedMemory::bytes(block_size_, kUsualTiers)) *
                      block_size_ / kWarpSize;
}

int PassLauncher::resident_blocks(const void* kernel, std::size_t shared_bytes) {
    for (const Shape& shape : shapes_) {
        if (shape.kernel == kernel && shape.block_size == block_size_ && shape.shared_bytes == shared_bytes)
            return shape.resident_blocks;
    }
    int blocks = 0;
    cuda::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, block_size_, shared_bytes),
                "fitting a trace kernel to the device");
    return shapes_.emplace_back(Shape{kernel, block_size_, shared_bytes, blocks * multiprocessors_})
        .resident_blocks;
}

void PassLauncher::launch(PassPlan how, PassArgs args, cudaStream_t stream) {
    args.skip_table = skip_table_.data();
    const auto kernels = [&]<Query kQuery>() {
        return std::pair(kernel_for<kQuery, false>(how.kind, args), kernel_for<kQuery, true>(how.kind, args));
    };
    const auto [timed, counted] = args.batch.query == Query::face ? kernels.operator()<Query::face>()
                                                                  : with_query(args.batch.query, kernels);
    const std::size_t shared_bytes = SharedMemory::bytes(block_size_, args.scene.tree.tiers);
    const std::uint32_t rays_per_block = how.kind == PassKind::teams ? block_size_ / kWarpSize : block_size_;
    std::uint32_t blocks = divide_up(args.queue.count, rays_per_block);
    if (how.kind != PassKind::plain) {
        // A counted kernel takes the shape of the one it stands for.
        const std::uint32_t resident = resident_blocks(reinterpret_cast<const void*>(timed), shared_bytes);
        blocks = std::min(blocks, divide_up(resident * how.quarters, 4U));
    }
    (args.counting.lanes != nullptr ? counted : timed)<<<blocks, block_size_, shared_bytes, stream>>>(args);
    cuda::check(cudaGetLastError(), "launching a trace pass");
}

}  // namespace voxstage
