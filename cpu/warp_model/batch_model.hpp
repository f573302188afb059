#pragma once

#include <vector>

#include "svo/schedule/lanes.hpp"

namespace voxstage {

struct ModelledGpu {
    Engine engine{};
    /// An H100's: 132 multiprocessors, each with four blocks of 256 threads.
    std::uint32_t resident_warps = 4224;
};

struct ModelledBatch {
    std::vector<StepRecord> passes;
    std::vector<RayStats> stats;  // Of the rays given.

    double issued() const;
};

/// Traces `batch` as `gpu` would once its planner has settled on these rays; for `auto`, by the schedule that
/// issues the fewest instructions. If the rays are a sample, each stands for `weight`: the device shrinks to
/// match, and the passes' counts are scaled up.
ModelledBatch model_batch(const ModelledGpu& gpu, Stage stage, const TraceScene& scene, const RayBatch& batch,
                          double weight = 1);

}  // namespace voxstage
