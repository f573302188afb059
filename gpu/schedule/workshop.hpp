#pragma once

#include <array>

#include "gpu/kernels/pass.hpp"
#include "gpu/kernels/survivor_mask.hpp"
#include "gpu/schedule/counters.hpp"
#include "gpu/schedule/timeline.hpp"

namespace voxstage {

/// What the schedules work with, kept from frame to frame.
class Workshop {
public:
    Workshop();

    /// For batches of up to `rays`.
    void reserve(std::uint32_t rays);

    /// A stream for each slice, of falling priority. All else runs on the first.
    cudaStream_t stream(int slice = 0) const { return streams_[slice].get(); }

    /// Makes the other slices' streams wait for what is on the first, and the first for them.
    void fork(int slices);
    void join(int slices);

    /// Two lists, for a pass to read one and write the other. Each slice has its own stretch of them.
    std::uint32_t* list(int pass, Slice slice) const { return lists_[pass % 2].data() + slice.first; }

    PassLauncher launcher;
    SurvivorMask mask;
    Counters counters;
    Timeline timeline;

private:
    std::array<cuda::Stream, kMaxSlices> streams_;
    cuda::Event meeting_ = cuda::make_event(cudaEventDisableTiming);
    std::array<cuda::Buffer<std::uint32_t>, 2> lists_;
};

}  // namespace voxstage
