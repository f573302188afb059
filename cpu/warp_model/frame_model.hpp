#pragma once

#include <functional>
#include <vector>

#include "cpu/warp_model/batch_model.hpp"
#include "svo/render/job.hpp"

// The CPU renders in tiles, and the GPU a stage at a time. But the rays that the tiles trace in one stage,
// put end to end, are the GPU's batch for that stage. So the model replays tiles and collects their rays.
namespace voxstage {

/// Runs one tile again, leaving the film alone, and returns what it traced, in order.
using TileReplay = std::function<std::vector<TracedRays>(Slice tile)>;

/// Each adds modelled passes and histograms to `profile`, with its clock stopped. Large frames are sampled.
void model_frame(const ModelledGpu& gpu, const SampleJob& job, const TileReplay& replay,
                 FrameProfile& profile);
void model_rays(const ModelledGpu& gpu, const TraceScene& scene, std::uint32_t count,
                const TileReplay& replay, FrameProfile& profile);

/// What tracing took for each ray of the last stage of some whole tiles: the figures of a heat map.
class HeatModel {
public:
    HeatModel(const ModelledGpu& gpu, const TraceScene& scene, Slice pixels, const TileReplay& replay);

    Stage stage() const { return stage_; }
    const RayStats* stats_of(Slice tile) const;

private:
    std::uint32_t first_pixel_;
    Stage stage_;
    std::vector<std::size_t> first_of_tile_;
    std::vector<RayStats> stats_;
};

}  // namespace voxstage
