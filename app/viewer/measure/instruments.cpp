#include "app/viewer/measure/instruments.hpp"

#include <algorithm>

#include "app/viewer/window/clock.hpp"

namespace voxstage::viewer {
namespace {

template <class T>
void push(std::deque<T>& queue, T value) {
    if (queue.size() == Instruments::kHistory) queue.pop_front();
    queue.push_back(std::move(value));
}

}  // namespace

void Instruments::add(FrameReport report) {
    ++frames;
    if (recent_totals.empty()) recent_totals.push_back({.until = report.started_at});
    totals = {totals.samples + report.traced, totals.seconds + report.ended_at - report.started_at,
              report.ended_at};
    recent_totals.push_back(totals);
    while (recent_totals[1].until < totals.until - 1) recent_totals.pop_front();
    if (report.traced > 0) push(sample_ms, static_cast<float>(report.duration_ms / report.traced));

    if (report.comparison) {
        comparison = std::exchange(report.comparison, std::nullopt);
        compared_view = report.request.render;
    }
    if (report.profile && report.profile->count_lanes) {
        ++counted_frames;
        std::vector<StageSummary> stages = summarise_stages(*report.profile);
        const PassSummary whole = sum_of(stages);
        measurement = {report, std::move(stages), whole};
        measurement->frame.request.scene.reset();  // It may be huge, and gone from the window.
        if (whole.lanes) {
            push(scheduled_efficiency, whole.lanes->active);
            push(uncompacted_efficiency, whole.uncompacted.value_or(*whole.lanes).active);
        }
    }
    if (report.profile) {
        logged_steps += report.profile->steps.size();
        log.push_back(std::move(*report.profile));
        while (log.size() > log_capacity || (logged_steps > kMostLoggedSteps && log.size() > 1)) {
            logged_steps -= log.front().steps.size();
            log.pop_front();
        }
    }
    report.profile.reset();
    last = std::move(report);
}

void Instruments::add_shown_picture() {
    ++pictures_shown;
    shown_times.push_back(now());
    while (shown_times.front() < shown_times.back() - 1) shown_times.pop_front();
}

int Instruments::frames_per_second() const {
    return static_cast<int>(shown_times.end() - std::ranges::lower_bound(shown_times, now() - 1));
}

double Instruments::busy_share() const {
    if (recent_totals.empty() || totals.until < now() - 1) return 0;
    const WorkTotals& first = recent_totals.front();
    return (totals.seconds - first.seconds) / std::max(totals.until - first.until, 1e-9);
}

}  // namespace voxstage::viewer
