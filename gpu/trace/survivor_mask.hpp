#pragma once

#include <span>

#include "cpu/compaction/compaction.hpp"
#include "gpu/cuda/resources.hpp"
#include "svo/schedule/queue.hpp"

namespace voxstage {

/// Brings words from the GPU to a CPU that is watching for them. A kernel writes them to pinned memory and
/// then sets a flag, which the CPU sees some microseconds sooner than the end of a copy.
class Mailbox {
public:
    /// Words travel in fours, and must be aligned to that.
    static constexpr std::uint32_t kWordsTogether = 4;

    void reserve(std::size_t words) { words_.reserve(words); }

    void send(const void* words, std::uint32_t count, cudaStream_t stream);

    /// Whether all have come. Throws GpuError if they never will.
    bool has_arrived(cudaStream_t stream);
    const std::uint32_t* words() const { return words_.data(); }

private:
    static constexpr std::uint32_t kMaxParts = 32;  // Blocks of the kernel, each with its flag.

    cuda::PinnedBuffer<std::uint32_t> words_{kWordsTogether};
    cuda::PinnedBuffer<std::uint32_t> flags_{kMaxParts};
    std::uint32_t ticket_ = 0;  // What the flags will say.
    std::uint32_t missing_parts_ = 0;
    std::uint32_t polls_ = 0;
};

/// The GPU's part in the CPU's compaction. `mask` has a bit for each place of `from`. Writes the entries
/// whose bits are set to `list`, in order and at the places that the CPU gave them, and clears the mask.
void scatter_survivors(std::uint32_t* mask, Queue from, const Compaction& compaction, std::uint32_t* list,
                       cudaStream_t stream);

}  // namespace voxstage
