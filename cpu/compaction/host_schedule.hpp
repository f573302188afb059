#pragma once

#include <span>

#include "cpu/compaction/compaction.hpp"
#include "svo/schedule/plan.hpp"

namespace voxstage {

/// One pass over one slice.
struct SlicePass {
    int index = 0;  // Of the slice.
    int pass = 0;
    Slice slice;
    std::uint32_t rays = 0;  // That come into this pass.
};

/// What the host schedule asks of a GPU. Calls for one slice run in order; slices run side by side, the lower
/// ones first. No call waits.
class PassDevice {
public:
    PassDevice() = default;
    PassDevice(const PassDevice&) = delete;
    PassDevice& operator=(const PassDevice&) = delete;
    virtual ~PassDevice() = default;

    /// Pass 0 takes all of the slice's rays, later ones those of the last scatter.
    virtual void trace(const SlicePass& work, PassPlan how) = 0;
    /// Sends the CPU the mask of the rays that the pass paused, with a bit for each ray of the slice.
    virtual void download(const SlicePass& work) = 0;
    /// That mask, or nothing while it is on its way.
    virtual std::span<const std::uint32_t> poll(const SlicePass& work) = 0;
    /// Lists the survivors, if there are any, in the places that the CPU gave them.
    virtual void scatter(const SlicePass& work, const Compaction& compaction) = 0;
};

/// Traces a batch in passes and compacts between them, one slice on the CPU while the device traces another.
/// Returns as soon as the last pass of every slice has been asked for.
Outcome run_host_schedule(PassDevice& device, const Plan& plan, std::uint32_t batch_count);

}  // namespace voxstage
