#pragma once

#include <cstddef>
#include <vector>

#include "voxstage/profile.hpp"

namespace voxstage {

/// Sums the time and the rays of each step over many tiles, and keeps the steps in the frame's order.
class StepTally {
public:
    void clear() { steps_.clear(); }

    /// Steps are added in order from here on. A tile may leave some out.
    void start_tile() { next_ = 0; }
    void add(const StepRecord& step);
    void add(const StepTally& other);

    /// Threads run different steps at the same moment, so no step has a time of its own. Each gets its share
    /// of the wall time from `start_ms` until now, and they are laid end to end.
    void append_to(FrameProfile& profile, double start_ms) const;

private:
    std::vector<StepRecord> steps_;
    std::size_t next_ = 0;
};

}  // namespace voxstage
