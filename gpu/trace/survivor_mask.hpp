#pragma once

#include <array>
#include <span>

#include "cpu/compaction/compaction.hpp"
#include "gpu/cuda/resources.hpp"
#include "svo/schedule/plan.hpp"

namespace voxstage {

/// One bit per ray of a batch, and its round trip: down to the CPU, and back as a list of the set bits.
/// The rays themselves never leave the GPU. Slices may be under way at once, each on its own stream.
class SurvivorMask {
public:
    void reserve(std::uint32_t rays);

    /// For kernels to set bits in. scatter() leaves them clear again.
    std::uint32_t* bits() const { return device_.data(); }

    /// A kernel writes the words to pinned memory and then a flag, which the CPU sees some microseconds
    /// sooner than the end of a copy.
    void download(int index, Slice slice, cudaStream_t stream);

    /// The slice's words, or nothing if they have not all arrived. Throws GpuError if they never will.
    std::span<const std::uint32_t> poll(int index, Slice slice, cudaStream_t stream);

    /// Writes the indices of the slice's set bits to `list`, in order.
    void scatter(Slice slice, const Compaction& compaction, std::uint32_t* list, cudaStream_t stream);

private:
    static constexpr std::uint32_t kMaxParts = 32;  // Blocks of a download, each with its flag.

    struct Download {
        std::uint32_t ticket = 0;  // What the flags will say.
        std::uint32_t parts = 0;
        std::uint32_t polls = 0;
    };

    cuda::Buffer<std::uint32_t> device_;
    cuda::PinnedBuffer<std::uint32_t> host_;
    cuda::PinnedBuffer<std::uint32_t> flags_{kMaxSlices * kMaxParts};
    std::array<Download, kMaxSlices> downloads_{};
    std::uint32_t tickets_ = 0;
};

}  // namespace voxstage
