#include <algorithm>
#include <atomic>

#include "gpu/trace/survivor_mask.hpp"
#include "gpu/trace/warp.cuh"

namespace voxstage {
namespace {

constexpr std::uint32_t kBlockSize = 256;

std::uint32_t words_of(Slice slice) {
    return divide_up(slice.count, kWarpSize);
}

__global__ void download_mask(const uint4* device, uint4* host, std::uint32_t count, std::uint32_t* flags,
                              std::uint32_t ticket) {
    for (std::uint32_t i = thread_index(); i < count; i += gridDim.x * blockDim.x) host[i] = device[i];
    __syncthreads();
    if (threadIdx.x != 0) return;
    __threadfence_system();
    *static_cast<volatile std::uint32_t*>(flags + blockIdx.x) = ticket;
}

/// A warp takes a group, and reads 32 words at once.
__global__ void scatter_survivors(std::uint32_t* mask, std::uint32_t words, std::uint32_t first_ray,
                                  const __grid_constant__ Compaction compaction, std::uint32_t* list) {
    const std::uint32_t group = thread_index() / kWarpSize;
    if (group >= compaction.groups) return;
    std::uint32_t offset = compaction.offsets[group];
    const std::uint32_t end = min((group + 1) * compaction.words_per_group, words);
    for (std::uint32_t first = group * compaction.words_per_group; first < end; first += kWarpSize) {
        const std::uint32_t word = first + lane_index();
        const std::uint32_t mine = word < end ? mask[word] : 0;
        if (mine != 0) mask[word] = 0;
        // Then a word at a time with a bit to each lane, so that the stores lie side by side.
        for (std::uint32_t left = __ballot_sync(kAllLanes, mine != 0); left != 0; left &= left - 1) {
            const int holder = __ffs(static_cast<int>(left)) - 1;
            const std::uint32_t bits = __shfl_sync(kAllLanes, mine, holder);
            if (((bits >> lane_index()) & 1) != 0)
                list[offset + lanes_below(bits)] = first_ray + (first + holder) * kWarpSize + lane_index();
            offset += __popc(bits);
        }
    }
}

}  // namespace

void SurvivorMask::reserve(std::uint32_t rays) {
    const std::size_t words = divide_up(rays, Plan::kSliceAlignment) * (Plan::kSliceAlignment / kWarpSize);
    device_.reserve(words);
    host_.reserve(words);
}

void SurvivorMask::download(int index, Slice slice, cudaStream_t stream) {
    const std::uint32_t first = slice.first / kWarpSize;
    const std::uint32_t count = divide_up(words_of(slice), 4U);
    const Download& download =
        downloads_[index] = {++tickets_, std::min(divide_up(count, kBlockSize), kMaxParts)};
    download_mask<<<download.parts, kBlockSize, 0, stream>>>(
        reinterpret_cast<const uint4*>(device_.data() + first),
        reinterpret_cast<uint4*>(host_.data() + first), count, flags_.data() + index * kMaxParts,
        download.ticket);
    cuda::check(cudaGetLastError(), "launching the download of survivors");
}

std::span<const std::uint32_t> SurvivorMask::poll(int index, Slice slice, cudaStream_t stream) {
    Download& download = downloads_[index];
    const volatile std::uint32_t* flags = flags_.data() + index * kMaxParts;
    while (download.parts > 0 && flags[download.parts - 1] == download.ticket) --download.parts;
    if (download.parts == 0) {
        std::atomic_thread_fence(std::memory_order_acquire);
        return {host_.data() + slice.first / kWarpSize, words_of(slice)};
    }
    // A kernel that faults sets no flag, and some drivers hold launches back until they are asked about them.
    constexpr std::uint32_t kPollsPerQuery = 4096;
    if (download.polls++ % kPollsPerQuery == kPollsPerQuery - 1) {
        const cudaError_t status = cudaStreamQuery(stream);
        if (status != cudaErrorNotReady) cuda::check(status, "running a trace pass");
    }
    return {};
}

void SurvivorMask::scatter(Slice slice, const Compaction& compaction, std::uint32_t* list,
                           cudaStream_t stream) {
    constexpr std::uint32_t kWarpsPerBlock = 4;
    scatter_survivors<<<divide_up(compaction.groups, kWarpsPerBlock), kWarpsPerBlock * kWarpSize, 0,
                        stream>>>(device_.data() + slice.first / kWarpSize, words_of(slice), slice.first,
                                  compaction, list);
    cuda::check(cudaGetLastError(), "launching the scatter of survivors");
}

}  // namespace voxstage
