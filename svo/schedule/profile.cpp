#include "svo/schedule/profile.hpp"

#include <algorithm>
#include <array>

namespace voxstage {

std::string_view name(StageKind kind) {
    constexpr std::array kNames{"camera",  "shadow", "occlusion", "bounce",  "medium", "film",
                                "raycast", "sample", "reproject", "denoise", "blend",  "bloom"};
    return kNames.at(static_cast<int>(kind));
}

std::string_view name(Step step) {
    constexpr std::array kNames{"generate", "trace",   "download", "compact",
                                "upload",   "scatter", "shade",    "present"};
    return kNames.at(static_cast<int>(step));
}

std::string_view name(Where where) {
    return where == Where::cpu ? "cpu" : "gpu";
}

double FrameProfile::wall_ms() const {
    double end = 0;
    for (const StepRecord& record : steps) end = std::max(end, record.start_ms + record.duration_ms);
    return end;
}

void add_lanes(std::optional<LaneUse>& mean, const LaneUse& lanes) {
    if (lanes.issued == 0) return;
    if (!mean) mean.emplace();
    mean->issued += lanes.issued;
    const auto share = static_cast<float>(lanes.issued / mean->issued);
    mean->active += share * (lanes.active - mean->active);
    mean->ended += share * (lanes.ended - mean->ended);
    mean->waiting += share * (lanes.waiting - mean->waiting);
}

void add_steps(FrameProfile& profile, const StepHistogram& histogram) {
    auto sum = std::ranges::find(profile.histograms, histogram.stage, &StepHistogram::stage);
    if (sum == profile.histograms.end()) sum = profile.histograms.insert(sum, {histogram.stage});
    for (int bin = 0; bin < StepHistogram::kBins; ++bin) sum->rays[bin] += histogram.rays[bin];
}

std::optional<LaneUse> FrameProfile::mean_lanes(std::optional<Stage> stage) const {
    std::optional<LaneUse> mean;
    for (const StepRecord& record : modelled_passes.empty() ? steps : modelled_passes) {
        if (record.lanes && (!stage || record.stage == *stage)) add_lanes(mean, *record.lanes);
    }
    return mean;
}

}  // namespace voxstage
