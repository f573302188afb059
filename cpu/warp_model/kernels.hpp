#pragma once

#include "svo/schedule/lanes.hpp"
#include "svo/schedule/slice.hpp"

namespace voxstage {

/// One launch of a trace kernel.
struct ModelPass {
    TraceScene scene;
    RayBatch batch;
    PassPlan how;
    std::uint32_t number = 0;
    std::uint32_t warps = 0;  // That are launched.

    std::uint32_t count = 0;              // Of the queue, which holds
    std::uint32_t first = 0;              // new rays from this one on,
    const std::uint32_t* list = nullptr;  // or else these paused ones.

    std::uint32_t* paused = nullptr;  // Gets a bit for each ray of the batch that pauses.
    RayStats* stats = nullptr;        // Of each ray of the batch; added to.
};

/// Does on all threads what the kernels of gpu/trace do, hits included.
LaneCounts run_model_pass(const ModelPass& pass);

/// Walks the rays of `slice`, each in the lane of its item. The counts are cut where each of the plan's
/// budgets would have run out.
std::array<LaneCounts, kMaxPasses> run_model_uncompacted(const TraceScene& scene, const RayBatch& batch,
                                                         Slice slice, const std::uint32_t* items,
                                                         const Plan& plan);

}  // namespace voxstage
