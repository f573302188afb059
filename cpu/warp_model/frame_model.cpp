#include "cpu/warp_model/frame_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "cpu/executors.hpp"
#include "svo/schedule/plan.hpp"

namespace voxstage {
namespace {

/// Small tiles sample a frame more evenly. Smaller still, too many warps would hold rays from two of them.
constexpr std::uint32_t kSampledTileRays = 256;
constexpr std::uint32_t kMostSampledTiles = 512;

/// One of the GPU's batches.
struct JoinedRays : TracedRays {
    std::vector<std::size_t> first_of_tile;

    ModelledBatch model(const ModelledGpu& gpu, const TraceScene& scene, double weight) const {
        std::vector<WalkHit> hits(rays.size());
        const RayBatch batch{query, rays.data(), hits.data(), static_cast<std::uint32_t>(rays.size())};
        return model_batch(gpu, stage, scene, batch, weight);
    }
};

/// Tells a frame's batches apart and sorts them as they run, whichever of them a tile leaves out. Through
/// glass, one bounce has several rounds of shadow rays, and of rays in the medium between them.
using Turn = std::tuple<int, int, StageKind>;

std::map<Turn, JoinedRays> join_tiles(const std::vector<PixelBatch>& tiles, const TileReplay& replay) {
    std::vector<std::vector<TracedRays>> traced(tiles.size());
    parallel_for(tiles.size(), [&](std::size_t tile) { traced[tile] = replay(tiles[tile]); });

    std::map<Turn, JoinedRays> batches;
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        std::map<int, int> shadow_rounds;
        for (const TracedRays& part : std::exchange(traced[tile], {})) {
            int& round = shadow_rounds[part.stage.bounce];
            const int place = part.stage.kind == StageKind::shadow ? 2 * round++ + 1 : 2 * round;
            JoinedRays& batch = batches[{part.stage.bounce, place, part.stage.kind}];
            batch.stage = part.stage;
            batch.query = part.query;
            batch.first_of_tile.resize(tile + 1, batch.rays.size());
            batch.rays.insert(batch.rays.end(), part.rays.begin(), part.rays.end());
        }
    }
    return batches;
}

/// All the tiles, or one from each of `most` equal runs of them, at a place that follows no column.
std::vector<PixelBatch> choose_tiles(PixelBatch pixels, std::uint32_t tile_rays, std::uint32_t most) {
    const std::uint64_t all = divide_up(pixels.count, tile_rays);
    std::vector<PixelBatch> tiles(std::min<std::uint64_t>(all, most));
    for (std::uint32_t i = 0; i < tiles.size(); ++i) {
        const std::uint64_t begin = all * i / tiles.size();
        const std::uint64_t end = all * (i + 1) / tiles.size();
        const auto first = static_cast<std::uint32_t>(begin + mix_bits(i) % (end - begin)) * tile_rays;
        tiles[i] = {pixels.first + first, std::min(tile_rays, pixels.count - first)};
    }
    return tiles;
}

void add_histogram(FrameProfile& profile, Stage stage, const std::vector<RayStats>& stats, double weight) {
    StepHistogram own;
    for (const RayStats ray : stats)
        ++own.rays[std::min(ray.steps / StepHistogram::kBinWidth, StepHistogram::kBins - 1)];
    auto sum = std::ranges::find(profile.histograms, stage, &StepHistogram::stage);
    if (sum == profile.histograms.end()) sum = profile.histograms.insert(sum, {stage});
    for (int bin = 0; bin < StepHistogram::kBins; ++bin)
        sum->rays[bin] += static_cast<std::uint32_t>(std::lround(own.rays[bin] * weight));
}

}  // namespace

void model_lanes(const ModelledGpu& gpu, const TraceScene& scene, std::uint32_t pixels,
                 const TileReplay& replay, FrameProfile& profile) {
    const auto stopped_at = std::chrono::steady_clock::now();
    for (std::uint32_t left = pixels; left > 0; left -= std::min(left, kBatchPixels)) {
        const PixelBatch part{pixels - left, std::min(left, kBatchPixels)};
        const std::vector<PixelBatch> tiles = choose_tiles(part, kSampledTileRays, kMostSampledTiles);
        double sampled = 0;
        for (const PixelBatch tile : tiles) sampled += tile.count;
        const double weight = part.count / sampled;
        for (const auto& [turn, batch] : join_tiles(tiles, replay)) {
            const ModelledBatch modelled = batch.model(gpu, scene, weight);
            std::ranges::copy(modelled.passes, std::back_inserter(profile.modelled_passes));
            add_histogram(profile, batch.stage, modelled.stats, weight);
        }
    }
    profile.start += std::chrono::steady_clock::now() - stopped_at;
}

HeatModel::HeatModel(const ModelledGpu& gpu, const TraceScene& scene, PixelBatch pixels,
                     const TileReplay& replay)
    : first_pixel_(pixels.first) {
    const std::vector<PixelBatch> tiles = choose_tiles(pixels, kTileRays, kUnlimited);
    JoinedRays last = std::move(join_tiles(tiles, replay).rbegin()->second);
    stage_ = last.stage;
    stats_ = last.model(gpu, scene, 1).stats;
    first_of_tile_ = std::move(last.first_of_tile);
    first_of_tile_.resize(tiles.size(), stats_.size());
}

const RayStats* HeatModel::stats_of(PixelBatch tile) const {
    return stats_.data() + first_of_tile_[(tile.first - first_pixel_) / kTileRays];
}

}  // namespace voxstage
