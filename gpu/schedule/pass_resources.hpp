#pragma once

#include <array>
#include <optional>

#include "gpu/profile/timeline.hpp"
#include "gpu/schedule/counters.hpp"
#include "gpu/trace/pass.hpp"
#include "gpu/trace/survivor_mask.hpp"

namespace voxstage {

/// What the schedules work with, kept from frame to frame.
class PassResources {
public:
    PassResources();

    /// For batches of up to `rays`.
    void reserve(std::uint32_t rays);

    /// Makes a caller's stream the main one, or with none our own.
    void borrow(std::optional<cudaStream_t> stream) { borrowed_ = stream; }
    bool is_borrowing() const { return borrowed_.has_value(); }

    /// The main stream, on which all but the slices runs.
    cudaStream_t stream() const { return borrowed_.value_or(streams_[0].get()); }

    /// A stream for each slice, of falling priority. One of them is the main one: our own comes first, and a
    /// caller's, which mostly has the lowest priority, last.
    cudaStream_t stream(int slice) const { return slice == main_slice_ ? stream() : streams_[slice].get(); }

    /// Makes the other slices' streams wait for what is on the main one, and that for them.
    void fork(int slices);
    void join(int slices);

    /// Two lists, for a pass to read one and write the other. Each slice has its own stretch of them.
    std::uint32_t* list(int pass, Slice slice) const { return lists_[pass % 2].data() + slice.first; }

    PassLauncher launcher;
    SurvivorMask mask;
    cuda::Buffer<float> paused_t;
    Counters counters;
    Timeline timeline;

private:
    std::array<cuda::Stream, kMaxSlices> streams_;
    std::optional<cudaStream_t> borrowed_;
    int main_slice_ = 0;
    cuda::Event meeting_ = cuda::make_event(cudaEventDisableTiming);
    std::array<cuda::Buffer<std::uint32_t>, 2> lists_;
};

}  // namespace voxstage
