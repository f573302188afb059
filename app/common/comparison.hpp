#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "svo/schedule/engine.hpp"
#include "voxstage/renderer.hpp"

namespace voxstage {

/// The median and the quartiles of repeated timings, in milliseconds.
struct Spread {
    double median = 0;
    double low = 0;
    double high = 0;
};

Spread spread_of(std::vector<double> times);

/// A way to run a frame, under the name that `--schedules` knows it by.
struct Contender {
    std::string_view name;
    std::string_view summary;
    Engine engine;
};

/// What some steps came to. Times, rays and instructions are per sample: over several views, their mean.
struct WorkFigures {
    double rays = 0;
    std::optional<Spread> ms{};
    std::optional<LaneUse> lanes{};
    std::optional<LaneUse> uncompacted_lanes{};
};

/// Steps that run at once share that time equally, and a wait counts for the step that ends it, so the
/// stages' times add up to the call's.
struct StageResult : WorkFigures {
    Stage stage;
    std::vector<WorkFigures> passes{};  // Of their trace steps alone.
};

/// Its time is the wall time with no step timed. Without a GPU there is none, and the lanes are the model's.
struct ScheduleResult : Contender, WorkFigures {
    std::vector<StageResult> stages{};
    std::uint64_t differing_hits = 0;  // Compared with the first schedule.
    std::uint64_t differing_pixels = 0;

    /// The median time or, for the model, the instructions issued.
    double cost() const { return ms ? ms->median : lanes.value_or(LaneUse{}).issued; }
};

struct Comparison {
    bool modelled = false;
    std::uint64_t checked_hits = 0;  // Per schedule. 0 on the CPU, which traces all schedules alike.
    std::vector<ScheduleResult> schedules;

    bool identical() const;

    /// What speeds are given against: `mega` or, without it, the first.
    const ScheduleResult& reference() const;
    /// None if the model has no instructions to compare.
    std::optional<double> speed_of(const ScheduleResult& result) const;
};

struct ComparisonPlan {
    std::vector<RenderSettings> views;  // At least one.
    std::vector<Contender> contenders;
    int warm_up = 10;           // Calls before the timing starts, for each contender.
    int repeats = 21;           // How often each view is timed.
    std::uint32_t samples = 1;  // In each call.
    /// Gets each call whose lanes were counted: one for each contender and view. On the CPU it has the steps
    /// of one sample, and the modelled passes of all.
    std::function<void(const Contender&, const FrameProfile&)> on_call{};
    /// If the views are of different frames of the scene. Changing to one is not timed.
    std::function<Scene(const RenderSettings& view)> scene_of{};
};

Contender contender_for(Schedule schedule, Engine engine);

/// The ladder: `engine` with each schedule, from the one that stages nothing upwards. Its third rung,
/// `no-refill`, is the CPU's compaction alone.
std::vector<Contender> every_schedule(const Engine& engine);

/// Such as "host" or "host 12,24".
std::string label(const Contender& contender);
std::string label(const Engine& engine);

/// Such as "camera" or "shadow 2".
std::string label(Stage stage);

/// Runs the same rays through each contender. It leaves the renderer with an empty film and the last engine.
Comparison compare_schedules(Renderer& renderer, const ComparisonPlan& plan, Progress& progress);

}  // namespace voxstage
