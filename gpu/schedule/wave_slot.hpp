#pragma once

#include <vector>

#include "gpu/profile/timeline.hpp"
#include "gpu/schedule/counters.hpp"
#include "gpu/trace/survivor_mask.hpp"

namespace voxstage {

/// What a wave has to itself while it is in flight. The next wave in the same slot follows it on the stream,
/// so it may be launched while the last one still runs.
struct WaveSlot {
    /// Of the arrays below, for each item of a wave.
    static constexpr std::size_t kBytesPerItem =
        3 * sizeof(std::uint32_t) + 1 + sizeof(Ray) + sizeof(WalkHit) + sizeof(RayStats);

    /// The survivors of a pass that only the GPU has counted so far.
    struct LateCount {
        const ListCount* report;
        Outcome* outcome;
        int pass;
        std::size_t from, to;  // The timeline's rows of that pass and the next.
    };

    /// The words that a mask of that many bits takes.
    static std::uint32_t mask_words(std::uint32_t bits) {
        return divide_up(bits, kWarpSize * Mailbox::kWordsTogether) * Mailbox::kWordsTogether;
    }

    void reserve(std::uint32_t items) {
        paused_t.reserve(items);
        for (auto& list : paused) list.reserve(items);
        paused_mask.reserve(mask_words(items));
        kept_masks.reserve(2 * mask_words(items));
        mailbox.reserve(2 * mask_words(items));
    }

    /// Once the stream has run those passes.
    void collect_late_counts(Timeline& timeline) {
        for (const LateCount& late : late_counts) {
            late.outcome->survivors[late.pass] += late.report->rays;
            if (late.pass == 0) late.outcome->warps_with_survivors += late.report->warps;
            timeline.record(late.from).rays_out = timeline.record(late.to).rays_in = late.report->rays;
        }
        late_counts.clear();
    }

    cuda::Buffer<std::byte> scratch;  // For the stages' own arrays.
    cuda::Buffer<float> paused_t;
    std::array<cuda::Buffer<std::uint32_t>, 2> paused;  // A pass reads one list and writes the other.
    cuda::Buffer<std::uint32_t> paused_mask;
    cuda::Buffer<std::uint32_t> kept_masks;  // One after the other, so that they travel together.
    Mailbox mailbox;
    Counters counters;
    std::vector<LateCount> late_counts;

    // For a stage that is traced apart from its work, and for counting.
    cuda::Buffer<Ray> rays;
    cuda::Buffer<WalkHit> hits;
    cuda::Buffer<RayStats> stats;
};

}  // namespace voxstage
