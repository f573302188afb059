#pragma once

#include "gpu/profile/lane_statistics.hpp"
#include "gpu/schedule/pass_resources.hpp"

namespace voxstage {

/// One batch on its way through a plan.
struct BatchRun {
    PassResources& resources;
    Stage stage;
    WalkScene scene;
    GpuBatch batch;
    Plan plan;
    LaneStatistics* statistics;  // Asks for the counted kernels.

    /// Launches one pass over one slice, and returns its timeline handle.
    std::size_t launch(int slice, int pass, PassPlan how, const RayQueue& queue,
                       const Survivors& survivors) const;
};

/// A pass whose count of rays only the GPU knows, until it is done.
struct LateCount {
    const ListCount* report;
    int pass;              // That the rays survived.
    std::size_t from, to;  // The timeline handles of that pass and the next.
};

/// Compacts on the CPU between passes. Returns when the last pass is launched.
Outcome trace_with_host_compaction(const BatchRun& run);

/// Lets each pass append its survivors to the next one's list, without waiting. Serves plans of one pass too.
void trace_with_device_compaction(const BatchRun& run, std::vector<LateCount>& late_counts);

/// Lists the bits that a kernel on the main stream is setting in the mask, and waits for their number.
std::uint32_t compact_selection(PassResources& resources, Stage stage, std::uint32_t count,
                                std::uint32_t* list);

}  // namespace voxstage
