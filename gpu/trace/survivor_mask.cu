#include <algorithm>
#include <atomic>

#include "gpu/trace/survivor_mask.hpp"
#include "gpu/trace/warp.cuh"

namespace voxstage {
namespace {

__global__ void download_words(const uint4* device, uint4* host, std::uint32_t count, std::uint32_t* flags,
                               std::uint32_t ticket) {
    for (std::uint32_t i = thread_index(); i < count; i += gridDim.x * blockDim.x) host[i] = device[i];
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence_system();
    *static_cast<volatile std::uint32_t*>(flags + blockIdx.x) = ticket;
}

/// A block takes a group, and each of its threads a word.
__global__ void scatter_groups(std::uint32_t* mask, Queue from, const __grid_constant__ Compaction compaction,
                               std::uint32_t* __restrict__ list) {
    __shared__ std::uint32_t warp_totals[Compaction::kMostWordsPerGroup / kWarpSize];
    const std::uint32_t word = thread_index();
    const std::uint32_t bits = word * kWarpSize < from.count ? mask[word] : 0;
    if (bits != 0) mask[word] = 0;

    // The place of this word's first survivor: the group's offset, and those of the words before it.
    std::uint32_t up_to_here = __popc(bits);
    for (std::uint32_t distance = 1; distance < kWarpSize; distance *= 2) {
        const std::uint32_t below = __shfl_up_sync(kAllLanes, up_to_here, distance);
        if (lane_index() >= distance) up_to_here += below;
    }
    if (lane_index() == kWarpSize - 1) warp_totals[threadIdx.x / kWarpSize] = up_to_here;
    __syncthreads();
    std::uint32_t place = compaction.offsets[blockIdx.x] + up_to_here - __popc(bits);
    for (std::uint32_t warp = 0; warp < threadIdx.x / kWarpSize; ++warp) place += warp_totals[warp];

    // Then a word at a time with a bit to each lane, so that the stores lie side by side.
    if (!__any_sync(kAllLanes, bits != 0)) return;
    const std::uint32_t first = (word - lane_index()) * kWarpSize + lane_index();
#pragma unroll 8
    for (int holder = 0; holder < static_cast<int>(kWarpSize); ++holder) {
        const std::uint32_t held = __shfl_sync(kAllLanes, bits, holder);
        const std::uint32_t to = __shfl_sync(kAllLanes, place, holder) + lanes_below(held);
        const std::uint32_t index = first + holder * kWarpSize;
        if (((held >> lane_index()) & 1) != 0)
            list[to] = from.list != nullptr ? __ldg(from.list + index) : index;
    }
}

}  // namespace

void Mailbox::send(const void* words, std::uint32_t count, cudaStream_t stream) {
    constexpr std::uint32_t kBlockSize = 256;
    const std::uint32_t fours = divide_up(count, +kWordsTogether);
    missing_parts_ = std::min(divide_up(fours, kBlockSize), +kMaxParts);
    polls_ = 0;
    download_words<<<missing_parts_, kBlockSize, 0, stream>>>(static_cast<const uint4*>(words),
                                                              reinterpret_cast<uint4*>(words_.data()), fours,
                                                              flags_.data(), ++ticket_);
    cuda::check(cudaGetLastError(), "launching the download of survivors");
}

bool Mailbox::has_arrived(cudaStream_t stream) {
    const auto is_set = [&](std::uint32_t part) {
        return std::atomic_ref(flags_.data()[part]).load(std::memory_order_acquire) == ticket_;
    };
    while (missing_parts_ > 0 && is_set(missing_parts_ - 1)) --missing_parts_;
    if (missing_parts_ == 0) return true;
    // A kernel that faults sets no flag, and some drivers hold launches back until they are asked about them.
    constexpr std::uint32_t kPollsPerQuery = 4096;
    if (++polls_ % kPollsPerQuery == 0) {
        const cudaError_t status = cudaStreamQuery(stream);
        if (status != cudaErrorNotReady) cuda::check(status, "running a trace pass");
    }
    return false;
}

void scatter_survivors(std::uint32_t* mask, Queue from, const Compaction& compaction, std::uint32_t* list,
                       cudaStream_t stream) {
    scatter_groups<<<compaction.groups, compaction.words_per_group, 0, stream>>>(mask, from, compaction,
                                                                                 list);
    cuda::check(cudaGetLastError(), "launching the scatter of survivors");
}

}  // namespace voxstage
