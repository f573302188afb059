#include "cpu/step_tally.hpp"

#include <algorithm>

namespace voxstage {

void StepTally::add(const StepRecord& step) {
    auto sum = std::ranges::find_if(steps_, [&](const StepRecord& known) {
        return known.stage == step.stage && known.step == step.step;
    });
    if (sum == steps_.end()) {
        sum = steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(next_), step);
    } else {
        sum->duration_ms += step.duration_ms;
        sum->rays_in += step.rays_in;
        sum->rays_out += step.rays_out;
    }
    next_ = std::max<std::size_t>(next_, sum - steps_.begin() + 1);
}

void StepTally::add(const StepTally& other) {
    start_tile();
    for (const StepRecord& step : other.steps_) add(step);
}

void StepTally::append_to(FrameProfile& profile, double start_ms) const {
    double thread_ms = 0;
    for (const StepRecord& step : steps_) thread_ms += step.duration_ms;
    const double scale = thread_ms > 0 ? (profile.now_ms() - start_ms) / thread_ms : 0;
    for (StepRecord step : steps_) {
        step.start_ms = start_ms;
        step.duration_ms *= scale;
        start_ms += step.duration_ms;
        profile.steps.push_back(step);
    }
}

}  // namespace voxstage
