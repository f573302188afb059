#include "cpu/warp_model/frame_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "cpu/executors.hpp"
#include "svo/schedule/profile.hpp"

namespace voxstage {
namespace {

/// Small tiles sample a frame more evenly. Smaller still, too many warps would hold rays from two of them.
constexpr std::uint32_t kSampledTileRays = 256;
constexpr std::uint32_t kMostSampledTiles = 512;

/// One of the GPU's batches.
struct JoinedRays : TracedRays {
    std::vector<std::size_t> first_of_tile;
};

/// Tells a frame's batches apart and sorts them as they run, whichever of them a tile leaves out. Through
/// glass, one bounce has several rounds of shadow rays, and of rays in the medium between them.
using Turn = std::tuple<int, int, StageKind>;

std::map<Turn, JoinedRays> join_tiles(const std::vector<Slice>& tiles, const TileReplay& replay) {
    std::vector<std::vector<TracedRays>> traced(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t tile) { traced[tile] = replay(tiles[tile]); });

    std::map<Turn, JoinedRays> batches;
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        std::map<int, int> shadow_rounds;
        for (const TracedRays& part : std::exchange(traced[tile], {})) {
            int& round = shadow_rounds[part.stage.bounce];
            if (part.stage.kind == StageKind::occlusion) round = 1;  // Even if the tile had no shadow ray.
            const int place = part.stage.kind == StageKind::shadow ? 2 * round++ + 1 : 2 * round;
            JoinedRays& batch = batches[{part.stage.bounce, place, part.stage.kind}];
            batch.stage = part.stage;
            batch.query = part.query;
            batch.first_of_tile.resize(tile + 1, batch.rays.size());
            batch.rays.insert(batch.rays.end(), part.rays.begin(), part.rays.end());
            for (const std::uint32_t item : part.items)
                batch.items.push_back(static_cast<std::uint32_t>(tile) * kTileRays + item);
        }
    }
    return batches;
}

/// All the tiles, or one from each of `most` equal runs of them, at a place that follows no column.
std::vector<Slice> choose_tiles(Slice pixels, std::uint32_t tile_rays, std::uint32_t most) {
    const std::uint64_t all = divide_up(pixels.count, tile_rays);
    std::vector<Slice> tiles(std::min<std::uint64_t>(all, most));
    for (std::uint32_t i = 0; i < tiles.size(); ++i) {
        const std::uint64_t begin = all * i / tiles.size();
        const std::uint64_t end = all * (i + 1) / tiles.size();
        const auto first = static_cast<std::uint32_t>(begin + mix_bits(i) % (end - begin)) * tile_rays;
        tiles[i] = {pixels.first + first, std::min(tile_rays, pixels.count - first)};
    }
    return tiles;
}

StepHistogram histogram_of(Stage stage, const std::vector<RayStats>& stats, double weight) {
    StepHistogram histogram{stage};
    for (const RayStats ray : stats)
        ++histogram.rays[std::min(ray.steps / StepHistogram::kBinWidth, StepHistogram::kBins - 1)];
    for (std::uint32_t& rays : histogram.rays)
        rays = static_cast<std::uint32_t>(std::min<double>(std::round(rays * weight), kUnlimited));
    return histogram;
}

/// The rays of some tiles, and what they stand for.
struct SampledRays {
    const TraceScene& scene;
    std::map<Turn, JoinedRays> batches;
    double weight;
    std::uint32_t waves;
    Traffic traffic;  // Only in a frame is `mega` not just `single`.
};

FrameProfile model_schedule(const ModelledGpu& gpu, Schedule schedule, const SampledRays& rays) {
    FrameProfile model;
    for (const auto& [turn, batch] : rays.batches) {
        const ModelledBatch modelled =
            model_batch(gpu, schedule, rays.scene, batch, rays.weight, rays.waves, rays.traffic);
        std::ranges::copy(modelled.passes, std::back_inserter(model.modelled_passes));
        add_steps(model, histogram_of(batch.stage, modelled.stats, rays.weight));
    }
    if (schedule != Schedule::mega || rays.traffic != Traffic::frame || model.modelled_passes.empty())
        return model;

    // Its one kernel walks every ray in the lane where the sample began.
    StepRecord whole{
        .stage = {StageKind::sample}, .where = Where::gpu, .rays_in = model.modelled_passes.front().rays_in};
    for (const StepRecord& pass : model.modelled_passes)
        add_lanes(whole.lanes, pass.uncompacted_lanes.value_or(LaneUse{}));
    return {.modelled_passes = {whole}};
}

/// The model has no time, so its `auto` is the schedule that issues the fewest instructions.
FrameProfile model_engine(const ModelledGpu& gpu, const SampledRays& rays) {
    if (gpu.engine.schedule != Schedule::automatic) return model_schedule(gpu, gpu.engine.schedule, rays);
    const auto issued = [](const FrameProfile& model) {
        return model.mean_lanes().value_or(LaneUse{}).issued;
    };
    FrameProfile best = model_schedule(gpu, Schedule::single, rays);
    for (const Schedule schedule : {Schedule::host, Schedule::device, Schedule::refill, Schedule::mega}) {
        FrameProfile other = model_schedule(gpu, schedule, rays);
        if (issued(other) < issued(best)) best = std::move(other);
    }
    return best;
}

void model_lanes(const ModelledGpu& gpu, const TraceScene& scene, std::uint32_t pixels, const SampleJob* job,
                 const TileReplay& replay, FrameProfile& profile) {
    const auto stopped_at = std::chrono::steady_clock::now();
    const std::uint32_t sample_bits = job != nullptr ? job->sample_bits : 0;
    const std::vector<Slice> tiles =
        choose_tiles({0, pixels}, kSampledTileRays >> sample_bits, kMostSampledTiles);
    double sampled = 0;
    for (const Slice tile : tiles) sampled += tile.count;
    const std::uint32_t waves =
        job != nullptr ? cut_image(gpu.size, gpu.engine, pixels, sample_bits, 1).count() : 1;

    const FrameProfile model =
        model_engine(gpu, {scene, join_tiles(tiles, replay), pixels / std::max(sampled, 1.0), waves,
                           job != nullptr && !is_heat_map(job->shading) ? Traffic::frame : Traffic::batch});
    std::ranges::copy(model.modelled_passes, std::back_inserter(profile.modelled_passes));
    for (const StepHistogram& histogram : model.histograms) add_steps(profile, histogram);
    profile.start += std::chrono::steady_clock::now() - stopped_at;
}

}  // namespace

void model_frame(const ModelledGpu& gpu, const SampleJob& job, const TileReplay& replay,
                 FrameProfile& profile) {
    model_lanes(gpu, job.scene, job.pixel_count(), &job, replay, profile);
}

void model_rays(const ModelledGpu& gpu, const TraceScene& scene, std::uint32_t count,
                const TileReplay& replay, FrameProfile& profile) {
    model_lanes(gpu, scene, count, nullptr, replay, profile);
}

HeatModel::HeatModel(const ModelledGpu& gpu, const TraceScene& scene, Slice pixels, const TileReplay& replay)
    : first_pixel_(pixels.first) {
    const std::vector<Slice> tiles = choose_tiles(pixels, kTileRays, kUnlimited);
    JoinedRays last = std::move(join_tiles(tiles, replay).rbegin()->second);
    stage_ = last.stage;
    const Schedule schedule =
        gpu.engine.schedule == Schedule::automatic ? Schedule::host : gpu.engine.schedule;
    const std::uint32_t waves = cut_image(gpu.size, gpu.engine, pixels.count, 0, 1).count();
    stats_ = model_batch(gpu, schedule, scene, last, 1, waves, Traffic::batch).stats;
    first_of_tile_ = std::move(last.first_of_tile);
    first_of_tile_.resize(tiles.size(), stats_.size());
}

const RayStats* HeatModel::stats_of(Slice tile) const {
    return stats_.data() + first_of_tile_[(tile.first - first_pixel_) / kTileRays];
}

}  // namespace voxstage
