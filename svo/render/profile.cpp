#include "voxstage/profile.hpp"

#include <algorithm>
#include <array>

namespace voxstage {

std::string_view name(StageKind kind) {
    constexpr std::array kNames{"camera", "shadow", "occlusion", "bounce", "medium", "film", "raycast"};
    return kNames[static_cast<int>(kind)];
}

std::string_view name(Step step) {
    constexpr std::array kNames{"generate", "trace",   "download", "compact",
                                "upload",   "scatter", "shade",    "present"};
    return kNames[static_cast<int>(step)];
}

std::string_view name(Where where) {
    return where == Where::cpu ? "cpu" : "gpu";
}

double FrameProfile::wall_ms() const {
    double end = 0;
    for (const StepRecord& record : steps) end = std::max(end, record.start_ms + record.duration_ms);
    return end;
}

std::optional<LaneUse> FrameProfile::mean_lanes(std::optional<Stage> stage) const {
    LaneUse mean;
    for (const StepRecord& record : modelled_passes.empty() ? steps : modelled_passes) {
        if (!record.lanes || record.lanes->issued == 0 || (stage && record.stage != *stage)) continue;
        mean.issued += record.lanes->issued;
        const auto share = static_cast<float>(record.lanes->issued / mean.issued);
        mean.active += share * (record.lanes->active - mean.active);
        mean.ended += share * (record.lanes->ended - mean.ended);
        mean.waiting += share * (record.lanes->waiting - mean.waiting);
    }
    return mean.issued > 0 ? std::optional(mean) : std::nullopt;
}

}  // namespace voxstage
