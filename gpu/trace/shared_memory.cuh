#pragma once

#include "gpu/trace/warp.cuh"

namespace voxstage {

/// A walk's stack and skip table in a block's shared memory:
///
///     SkipTable, then for each warp and each tier: 32 lanes x {mask, link, unused}
///
/// A node is one 16-byte access without bank conflicts, so going up never touches global memory.
class SharedMemory {
public:
    static std::size_t bytes(int block_size, int tiers) {
        return sizeof(SkipTable) + block_size * tiers * sizeof(uint4);
    }

    /// The whole block calls this.
    __device__ __forceinline__ explicit SharedMemory(const PassArgs& args) {
        extern __shared__ uint4 shared[];
        const auto* table = reinterpret_cast<const uint4*>(args.skip_table);
#pragma unroll 1
        for (std::uint32_t i = threadIdx.x; i < sizeof(SkipTable) / sizeof(uint4); i += blockDim.x)
            shared[i] = __ldg(table + i);
        __syncthreads();

        const auto base = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
        const std::uint32_t slot = threadIdx.x / kWarpSize * args.scene.tree.tiers * kWarpSize + lane_index();
        table_ = keep_in_register(base);
        stack_ = keep_in_register(base + sizeof(SkipTable) + slot * sizeof(uint4) -
                                  args.scene.space.cell_shift * kBytesPerShift);
    }

    /// The step down a tier is written as the store's own offset. Left to fold it in by itself, CUDA 13.0's
    /// assembler can apply it twice.
    __device__ __forceinline__ void push(std::uint32_t parent_shift, Node node) const {
        asm volatile("{ .reg .b32 unused; st.shared.v4.u32 [%0 + %4], {%1, %2, %3, unused}; }" ::"r"(
                         stack_ + parent_shift * kBytesPerShift),
                     "r"(static_cast<std::uint32_t>(node.mask)),
                     "r"(static_cast<std::uint32_t>(node.mask >> 32)), "r"(node.link),
                     "n"(-2 * static_cast<int>(kBytesPerShift)));
    }

    __device__ __forceinline__ Node pop(std::uint32_t shift) const {
        uint4 words;
        asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                     : "r"(stack_ + shift * kBytesPerShift));
        return {std::uint64_t{words.y} << 32 | words.x, words.z};
    }

    __device__ __forceinline__ void set_octant(std::uint32_t octant) {
        ahead_ = table_ + octant * 64 * sizeof(std::uint64_t);
    }

    __device__ __forceinline__ std::uint64_t ahead(std::uint32_t child) const {
        std::uint64_t children;
        asm volatile("ld.shared.u64 %0, [%1];" : "=l"(children) : "r"(ahead_ + child * 8));
        return children;
    }

private:
    static constexpr std::uint32_t kBytesPerShift = kWarpSize * sizeof(uint4) / 2;  // A tier is two shifts.

    /// The assembler would rather work an address out anew in every step, at five instructions, than hold it.
    /// It cannot see through a shuffle.
    __device__ __forceinline__ static std::uint32_t keep_in_register(std::uint32_t value) {
        return __shfl_sync(kAllLanes, value, static_cast<int>(lane_index()));
    }

    std::uint32_t table_;
    std::uint32_t stack_;
    std::uint32_t ahead_ = 0;
};

}  // namespace voxstage
