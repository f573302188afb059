#pragma once

#include <cstdint>
#include <span>

namespace voxstage {

/// The CPU's part in compacting: from one bit per ray, the place of every survivor in the next pass's list.
/// The mask is cut into groups of words. A survivor's place is its group's offset plus its rank in the group.
struct Compaction {
    /// Few enough to travel as the arguments of the scatter kernel, which saves a copy.
    static constexpr std::uint32_t kMaxGroups = 512;
    /// A group is a block of that kernel.
    static constexpr std::uint32_t kMostWordsPerGroup = 1024;

    std::uint32_t survivors = 0;
    std::uint32_t words_with_survivors = 0;
    std::uint32_t words_per_group = 0;  // A multiple of 32.
    std::uint32_t groups = 0;
    std::uint32_t offsets[kMaxGroups];
};

/// Bit i of word w is set if ray 32 w + i survives. The mask has at most kMostItemsPerWave bits.
void compact(std::span<const std::uint32_t> mask, Compaction& result);

}  // namespace voxstage
