#pragma once

#include "svo/schedule/lanes.hpp"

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

/// Does on all threads what the kernels of gpu/kernels do, hits included.
LaneCounts run_model_pass(const ModelPass& pass);

}  // namespace voxstage
