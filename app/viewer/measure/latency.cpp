#include "app/viewer/measure/latency.hpp"

#include <algorithm>
#include <utility>

namespace voxstage::viewer {

void LatencyMeter::read(const Camera& camera, double time, std::uint64_t pictures) {
    constexpr std::size_t kMostWaiting = 1024;  // If rendering fails, none arrives.
    // Until there is a picture, the wait is for the scene.
    if (std::exchange(camera_, camera) == camera || pictures == 0) return;
    if (waiting_.size() == kMostWaiting) waiting_.pop_front();
    waiting_.push_back({camera, time, pictures});
}

void LatencyMeter::show(const Camera& camera, double time, std::uint64_t pictures) {
    // The opening view is no move, though a quick first picture comes in the turn that reads it.
    if (pictures == 1) waiting_.clear();
    const auto shown = std::ranges::find(waiting_, camera, &Move::camera);
    if (shown == waiting_.end()) return;
    for (auto arrived = shown - waiting_.begin() + 1; arrived > 0; --arrived) {
        ++moves_;
        most_frames_ = std::max(most_frames_, pictures - waiting_.front().pictures);
        total_seconds_ += time - waiting_.front().time;
        waiting_.pop_front();
    }
}

void EditLatency::made(std::uint64_t version, double time) {
    if (!began_at_ || version_) return;
    version_ = version;
    seconds_to_make_ = time - *began_at_;
}

void EditLatency::rest() {
    if (!version_) began_at_.reset();
}

void EditLatency::show(std::uint64_t version, double time) {
    if (!is_in(version)) return;
    ++edits_;
    seconds_to_show_ = time - *std::exchange(began_at_, {});
    version_.reset();
}

}  // namespace voxstage::viewer
