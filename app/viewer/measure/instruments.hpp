#pragma once

#include <deque>

#include "app/viewer/measure/analysis.hpp"
#include "app/viewer/measure/inspection.hpp"
#include "app/viewer/measure/latency.hpp"
#include "app/viewer/render/frame_pacer.hpp"

namespace voxstage::viewer {

/// A frame whose lanes were counted.
struct Measurement {
    FrameReport frame;
    std::vector<StageSummary> stages;
    PassSummary whole;  // All their passes together.

    bool modelled() const { return frame.request.where == Where::cpu; }
    const FrameProfile& scheduled() const { return *frame.profile; }
};

/// Of all frames so far. The difference between two of these gives a rate.
struct WorkTotals {
    std::uint64_t samples = 0;  // Of each pixel.
    double seconds = 0;         // Inside the renderer's calls.
    double until = 0;           // When the last frame ended.
};

/// What the frames so far have shown. It stays as it is when the picture has converged.
struct Instruments {
    static constexpr std::size_t kHistory = 120;

    /// A frame on the GPU may have thousands of steps, so the log is held to this many as well.
    static constexpr std::size_t kMostLoggedSteps = 1'000'000;

    /// Keeps that many timed frames.
    explicit Instruments(std::size_t timed_frames) : log_capacity(timed_frames) {}

    void add(FrameReport report);
    /// Not every frame is shown: a later one may be ready first.
    void add_shown_picture();
    /// Those shown in the last second.
    int frames_per_second() const;
    /// The share of the last second that was spent inside the renderer's calls.
    double busy_share() const;

    std::uint64_t frames = 0;
    std::uint64_t pictures_shown = 0;
    std::uint64_t counted_frames = 0;
    FrameReport last;  // Without its profile.
    WorkTotals totals;
    LatencyMeter latency;
    EditLatency edit_latency;
    std::optional<Measurement> measurement;
    std::optional<Comparison> comparison;
    RenderSettings compared_view;
    bool comparing = false;  // One has been asked for.
    std::optional<Inspection> inspection;

    std::size_t log_capacity;
    std::deque<FrameProfile> log;  // The latest timed frames.
    std::size_t logged_steps = 0;

    std::deque<float> sample_ms;
    std::deque<float> scheduled_efficiency;
    std::deque<float> uncompacted_efficiency;
    std::deque<double> shown_times;
    std::deque<WorkTotals> recent_totals;  // After each frame of the last second, and the one before them.
};

}  // namespace voxstage::viewer
