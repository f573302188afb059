#pragma once

#include <deque>

#include "app/viewer/measure/analysis.hpp"
#include "app/viewer/measure/inspection.hpp"
#include "app/viewer/render/frame_pacer.hpp"

namespace voxstage::viewer {

/// A frame whose lanes were counted.
struct Measurement {
    FrameReport frame;
    std::vector<StageSummary> stages;

    bool modelled() const { return frame.where == Where::cpu; }
    const FrameProfile& scheduled() const { return *frame.profile; }
    const FrameProfile& single() const { return *frame.single; }
};

/// What the frames so far have shown. It stays as it is when the picture has converged.
struct Instruments {
    static constexpr std::size_t kHistory = 120;

    /// Keeps that many timed frames.
    explicit Instruments(std::size_t timed_frames) : log_capacity(timed_frames) {}

    void add(FrameReport report);
    /// Over the last second.
    int frames_per_second() const;

    std::uint64_t frames = 0;
    std::uint64_t counted_frames = 0;
    FrameReport last;  // Without its profiles.
    std::optional<Measurement> measurement;
    std::optional<Comparison> comparison;
    bool comparing = false;  // One has been asked for.
    std::optional<Inspection> inspection;

    std::size_t log_capacity;
    std::deque<FrameProfile> log;  // The latest timed frames.

    std::deque<float> frame_ms;
    std::deque<float> scheduled_efficiency;
    std::deque<float> single_efficiency;
    std::deque<double> frame_times;
};

}  // namespace voxstage::viewer
