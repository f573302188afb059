#pragma once

#include <algorithm>
#include <cmath>

namespace voxstage::viewer {

/// Keeps an animation's time. Frames that there is no time to show are skipped.
class Playback {
public:
    bool is_playing() const { return playing_; }
    void play(double time) {
        playing_ = true;
        shown_at_ = time;
    }
    void pause() { playing_ = false; }

    double next_due() const { return shown_at_ + 1 / frames_per_second; }

    /// How many frames on from the last to go at `time`. After a stall, it goes on from where it was.
    int advance(double time) {
        if (!playing_ || time < next_due()) return 0;
        const double due = std::max(std::floor((time - shown_at_) * frames_per_second), 1.0);
        const bool stalled = time > next_due() + kStallSeconds;
        shown_at_ = stalled ? time : shown_at_ + due / frames_per_second;
        return stalled ? 1 : static_cast<int>(due);
    }

    double frames_per_second = 10;

private:
    static constexpr double kStallSeconds = 0.5;

    bool playing_ = false;
    double shown_at_ = 0;  // When the present frame was due.
};

}  // namespace voxstage::viewer
