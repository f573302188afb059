#pragma once

#include <map>
#include <tuple>

#include "svo/schedule/planner.hpp"
#include "svo/trace/ray.hpp"

namespace voxstage {

/// The plans of one call. All its waves trace a stage the same way, and what they find goes into the next
/// call's plans.
class CallPlans {
public:
    struct Entry {
        Planner* planner;
        Plan plan;
        Outcome outcome{};
    };

    explicit CallPlans(DeviceSize device) : device_(device) {}

    void begin(Schedule schedule, Traffic traffic) {
        schedule_ = schedule;
        traffic_ = traffic;
        entries_.clear();
    }

    Schedule schedule() const { return schedule_; }

    /// Planned when the first wave comes to the stage. `rays` is about how many all the waves will have.
    Entry& of(Stage stage, Query query, const Engine& engine, std::uint32_t rays) {
        const Key key(stage.kind, stage.bounce, query, schedule_, traffic_);
        if (const auto found = entries_.find(key); found != entries_.end()) return found->second;
        Planner& planner = planners_.try_emplace(key, device_, stage, schedule_, traffic_).first->second;
        return entries_.emplace(key, Entry{&planner, planner.plan(engine, rays)}).first->second;
    }

    void learn() {
        for (const auto& [key, entry] : entries_) entry.planner->observe(entry.plan, entry.outcome);
    }

private:
    using Key = std::tuple<StageKind, std::uint8_t, Query, Schedule, Traffic>;

    DeviceSize device_;
    Schedule schedule_ = Schedule::host;
    Traffic traffic_ = Traffic::frame;
    std::map<Key, Planner> planners_;
    std::map<Key, Entry> entries_;
};

}  // namespace voxstage
