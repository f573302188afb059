#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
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

/// Times, rays and instructions are per frame: over several views, their mean.
struct StageResult {
    Stage stage;
    double rays = 0;
    int passes = 0;
    std::optional<Spread> ms{};  // With the waits before its steps, so that the stages add up to the frame.
    std::optional<LaneUse> lanes{};
};

struct ScheduleResult {
    Engine engine;
    /// Wall time with no step timed. Without a GPU there are no times, and the lanes are the model's.
    std::optional<Spread> frame_ms{};
    std::optional<LaneUse> lanes{};
    std::vector<StageResult> stages{};
    std::uint64_t differing_hits = 0;  // Compared with the first schedule.
    std::uint64_t differing_pixels = 0;

    /// The median time or, for the model, the instructions issued.
    double cost() const { return frame_ms ? frame_ms->median : lanes.value_or(LaneUse{}).issued; }
};

struct Comparison {
    bool modelled = false;
    std::uint64_t checked_hits = 0;  // Per schedule. 0 on the CPU, which traces all schedules alike.
    std::vector<ScheduleResult> schedules;

    bool identical() const;
};

struct ComparisonPlan {
    std::vector<RenderSettings> views;  // At least one.
    std::vector<Engine> engines;
    int warm_up = 10;  // Frames before the timing starts, for each engine.
    int repeats = 21;  // How often each view is timed.
    /// Gets each frame whose lanes were counted: one for each engine and view.
    std::function<void(const FrameProfile&)> on_frame{};
};

/// `engine` once with each schedule.
std::vector<Engine> every_schedule(const Engine& engine);

/// Such as "host" or "host 12,24".
std::string label(const Engine& engine);

/// Such as "camera" or "shadow 2".
std::string label(Stage stage);

/// Runs the same rays through each engine. It leaves the renderer with an empty film and the last engine.
Comparison compare_schedules(Renderer& renderer, const ComparisonPlan& plan, Progress& progress);

}  // namespace voxstage
