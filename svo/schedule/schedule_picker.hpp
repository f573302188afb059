#pragma once

#include <array>

#include "svo/schedule/engine.hpp"

namespace voxstage {

/// The `auto` schedule for one kind of work: runs the fastest, and now and then times another, since views
/// change.
class SchedulePicker {
public:
    static constexpr int kCandidates = 5;
    static constexpr int kTrialRuns = 4;  // Of each, which is enough for a planner to settle.

    /// A short job ends before the others are tried, so it begins with the one that usually wins.
    explicit SchedulePicker(Schedule usual);

    Schedule next() const;

    /// The fastest so far, which next() is too unless another is on trial.
    Schedule favourite() const { return candidates_[fastest()]; }

    /// Reports how long the schedule from next() took, per item.
    void observe(double cost);

private:
    static constexpr int kRunsBetweenTrials = 64;

    int fastest() const;

    std::array<Schedule, kCandidates> candidates_{Schedule::host, Schedule::device, Schedule::refill,
                                                  Schedule::single, Schedule::mega};
    std::array<double, kCandidates> cost_;
    double trial_cost_ = 0;
    int trials_left_ = kCandidates;  // In a row: all at first, later one at a time.
    int on_trial_ = 0;
    int runs_ = 0;  // Of this trial, or since the last.
    int surprises_ = 0;
};

}  // namespace voxstage
