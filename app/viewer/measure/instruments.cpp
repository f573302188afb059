#include "app/viewer/measure/instruments.hpp"

#include <algorithm>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

template <class T>
void push(std::deque<T>& queue, T value, std::size_t capacity = Instruments::kHistory) {
    if (queue.size() == capacity) queue.pop_front();
    queue.push_back(std::move(value));
}

}  // namespace

void Instruments::add(FrameReport report) {
    ++frames;
    frame_times.push_back(now());
    while (frame_times.front() < frame_times.back() - 1) frame_times.pop_front();
    if (report.duration_ms > 0) push(frame_ms, static_cast<float>(report.duration_ms));

    if (report.comparison) comparison = std::exchange(report.comparison, std::nullopt);
    if (report.single) {
        ++counted_frames;
        measurement = {report, summarise_stages(*report.profile)};
        measurement->frame.request.scene.reset();  // It may be huge, and gone from the window.
        const std::optional<LaneUse> scheduled = report.profile->mean_lanes();
        const std::optional<LaneUse> single = report.single->mean_lanes();
        if (scheduled && single) {
            push(scheduled_efficiency, scheduled->active);
            push(single_efficiency, single->active);
        }
    }
    if (report.profile) push(log, std::move(*report.profile), log_capacity);
    report.profile.reset();
    report.single.reset();
    last = std::move(report);
}

int Instruments::frames_per_second() const {
    return static_cast<int>(frame_times.end() - std::ranges::lower_bound(frame_times, now() - 1));
}

}  // namespace voxstage::viewer
