#pragma once

#include <vector>

#include "svo/schedule/lanes.hpp"
#include "svo/schedule/planner.hpp"
#include "svo/schedule/queue.hpp"

namespace voxstage {

struct ModelledGpu {
    Engine engine{};
    DeviceSize size{};
};

/// The rays of one stage, in the order of its queue.
struct TracedRays {
    Stage stage;
    Query query = Query::closest;
    std::vector<Ray> rays;
    std::vector<std::uint32_t> items;  // Of each ray: the lane that it would have without compaction.

    static TracedRays of(Stage stage, Query query, Queue queue, const Ray* rays);
};

struct ModelledBatch {
    std::vector<StepRecord> passes;
    std::vector<WalkHit> hits;  // Of the rays given,
    std::vector<RayStats> stats;
};

/// Traces the rays as `gpu` would under `schedule`, once its planner has settled on them. If they are a
/// sample, each stands for `weight`: the device shrinks to match, and the passes' counts are scaled up. The
/// rays of a frame's stage are modelled together, on a device as large as their number of `waves` would have
/// to itself.
ModelledBatch model_batch(const ModelledGpu& gpu, Schedule schedule, const TraceScene& scene,
                          const TracedRays& rays, double weight = 1, std::uint32_t waves = 1,
                          Traffic traffic = Traffic::frame);

}  // namespace voxstage
