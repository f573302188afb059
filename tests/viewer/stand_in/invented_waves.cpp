#include "tests/viewer/stand_in/invented_waves.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace voxstage {
namespace {

constexpr int kStreams = 4;
constexpr int kWaves = 32;

struct InventedStep {
    Step step;
    int pass;
    double length;  // As a share of the stage.
};

constexpr std::array<InventedStep, 8> kStage{{{Step::trace, 0, 0.58},
                                              {Step::download, 0, 0.02},
                                              {Step::compact, 0, 0.04},
                                              {Step::scatter, 0, 0.03},
                                              {Step::trace, 1, 0.24},
                                              {Step::download, 1, 0.02},
                                              {Step::compact, 1, 0.04},
                                              {Step::scatter, 1, 0.03}}};

/// The same work, in warps of which only that share of the lanes has a ray.
LaneUse spread_out(const LaneUse& lanes, float share) {
    return {lanes.active * share, 1 - (lanes.active + lanes.waiting) * share, lanes.waiting * share,
            lanes.issued / share};
}

/// `with_ray` is the share of the wave's items that have a ray in this stage.
void invent_lanes(StepRecord& trace, double stage_rays, float with_ray) {
    const bool is_first = trace.pass == 0;
    trace.lanes =
        is_first ? LaneUse{0.8F, 0.1F, 0.1F, 10 * stage_rays} : LaneUse{0.3F, 0.4F, 0.3F, 2.5 * stage_rays};
    trace.uncompacted_lanes = spread_out(*trace.lanes, is_first ? with_ray : with_ray / 3);
}

}  // namespace

void invent_waves(const FrameProfile& real, FrameProfile& profile) {
    std::vector<StepRecord> stages = real.steps;
    std::erase_if(stages,
                  [](const StepRecord& record) { return record.step != Step::trace || record.rays_in == 0; });
    if (stages.empty()) return;
    double all_ms = 0;
    for (const StepRecord& stage : stages) all_ms += stage.duration_ms;
    const double start_ms = real.steps.front().start_ms;
    // Each stream starts a fraction of a wave after the one before.
    const double wave_ms = (real.wall_ms() - start_ms) * kStreams / (kWaves + kStreams - 1);

    for (int wave = 0; wave < kWaves; ++wave) {
        double at_ms = start_ms + wave * wave_ms / kStreams;
        for (const StepRecord& stage : stages) {
            const std::uint64_t rays = stage.rays_in / kWaves;
            for (const auto& [step, pass, length] : kStage) {
                StepRecord record{.stage = stage.stage,
                                  .step = step,
                                  .where = step == Step::compact ? Where::cpu : Where::gpu,
                                  .pass = pass,
                                  .slice = wave % kStreams,
                                  .start_ms = at_ms,
                                  .duration_ms = length * wave_ms * stage.duration_ms / all_ms,
                                  .rays_in = pass == 0 ? rays : rays / 8,
                                  .rays_out = pass == 0 ? rays / 8 : 0};
                if (step == Step::trace) record.occupancy = pass == 0 ? 0.5F : 0.625F;
                if (step == Step::trace && profile.count_lanes) {
                    invent_lanes(
                        record, static_cast<double>(stage.rays_in) / kWaves,
                        static_cast<float>(stage.rays_in) / static_cast<float>(stages.front().rays_in));
                }
                profile.steps.push_back(record);
                at_ms += record.duration_ms;
            }
        }
    }
    for (const StepRecord& stage : stages) {
        if (profile.count_lanes)
            profile.histograms.push_back({stage.stage, {9000, 20000, 7000, 900, 80, 6, 1}});
    }
}

}  // namespace voxstage
