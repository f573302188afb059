#pragma once

#include <array>
#include <cstdint>

#include "svo/schedule/engine.hpp"

namespace voxstage {

inline constexpr std::uint32_t kWarpSize = 32;

/// The most pixels that the GPU renders at a time, to bound its memory. Larger batches are no faster.
inline constexpr std::uint32_t kBatchPixels = 1 << 22;

/// How a pass deals its rays out to lanes.
enum class PassKind : std::uint8_t {
    plain,   // One thread per ray.
    refill,  // Persistent warps that hand new rays to their idle lanes.
    teams,   // Several lanes per ray, each walking a stretch of it. Has no budget.
};

struct PassPlan {
    PassKind kind = PassKind::plain;
    std::uint32_t budget = kUnlimited;
    /// Of the device, for a pass of persistent warps. They never yield, so slices that overlap must share it.
    std::uint32_t quarters = 4;
};

/// The rays [first, first + count) of a batch.
struct Slice {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// How one batch is traced. Only the last pass is unlimited.
struct Plan {
    std::array<PassPlan, kMaxPasses> passes{};
    int pass_count = 1;
    int slice_count = 1;
    /// The last slice is a cover: it has one pass, without a budget. It keeps the GPU busy while the others
    /// are compacted, and nothing would do that for a compaction of its own.
    bool has_cover = false;
    /// A teams pass with more rays than this runs as a plain one, which wastes less on a full GPU.
    std::uint32_t most_rays_for_teams = kUnlimited;

    int passes_of(int slice) const { return has_cover && slice + 1 == slice_count ? 1 : pass_count; }
    PassPlan pass_of(int slice, int pass, std::uint32_t rays) const;

    /// Slices start at multiples of kSliceAlignment, so that each has whole cache lines of the survivor mask.
    /// The last ones are empty if the batch is too small.
    Slice slice(int index, std::uint32_t batch_count) const;

    /// The rays of a batch that are not in the cover. They come first.
    std::uint32_t staged_rays(std::uint32_t batch_count) const {
        return has_cover ? slice(slice_count - 1, batch_count).first : batch_count;
    }

    static constexpr std::uint32_t kSliceAlignment = 1024;
};

/// What a batch showed of itself, for planning the next.
struct Outcome {
    std::array<std::uint32_t, kMaxPasses> survivors{};  // Of each pass, over all slices.
    /// The warps of the first pass that had a survivor, had its rays been dealt out 32 at a time.
    std::uint32_t warps_with_survivors = 0;
};

}  // namespace voxstage
