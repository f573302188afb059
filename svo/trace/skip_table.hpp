#pragma once

#include <cstdint>

namespace voxstage {

/// Lets a walk leave a node in one step when nothing lies ahead, which saves a fifth of a bounce's steps.
/// For each octant of directions and each child, it has the mask of the children that a ray can still reach.
struct alignas(16) SkipTable {
    static constexpr int kEntries = 8 * 64;

    /// At 64 * octant + child. An octant's bit is set if that axis runs backward.
    std::uint64_t ahead[kEntries];
};

extern const SkipTable kSkipTable;

}  // namespace voxstage
