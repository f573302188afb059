#include "svo/schedule/schedule_picker.hpp"

#include <algorithm>
#include <limits>

namespace voxstage {

SchedulePicker::SchedulePicker(Schedule usual) {
    std::swap(candidates_.front(), *std::ranges::find(candidates_, usual));
    cost_.fill(std::numeric_limits<double>::infinity());
}

int SchedulePicker::fastest() const {
    return static_cast<int>(std::ranges::min_element(cost_) - cost_.begin());
}

Schedule SchedulePicker::next() const {
    return candidates_[trials_left_ > 0 ? on_trial_ : fastest()];
}

void SchedulePicker::observe(double cost) {
    ++runs_;
    if (trials_left_ > 0) {
        // Noise only ever adds time, so the least is the truest.
        trial_cost_ = runs_ == 1 ? cost : std::min(trial_cost_, cost);
        if (runs_ < kTrialRuns) return;
        cost_[on_trial_] = trial_cost_;
        on_trial_ = (on_trial_ + 1) % kCandidates;
        --trials_left_;
        runs_ = 0;
        return;
    }

    // Costs from another view are not comparable, so a lasting change puts all on trial again.
    constexpr double kOtherView = 1.15;
    const double expected = cost_[fastest()];
    surprises_ = cost > expected * kOtherView || cost < expected / kOtherView ? surprises_ + 1 : 0;
    if (surprises_ == kTrialRuns || runs_ == kRunsBetweenTrials) {
        trials_left_ = surprises_ == kTrialRuns ? kCandidates : 1;
        runs_ = surprises_ = 0;
    }
}

}  // namespace voxstage
