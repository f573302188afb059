#include "app/viewer/edit/history.hpp"

#include <algorithm>

namespace voxstage::viewer {

void History::add(std::uint64_t stroke, Version before, Version after) {
    // A scene that shrinks has left its old memory to the history.
    const auto [least, most] = std::minmax({before->memory_bytes(), after->memory_bytes()});
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(done_), steps_.end());
    if (steps_.empty() || steps_.back().stroke != stroke) steps_.push_back({stroke, std::move(before)});
    Step& step = steps_.back();
    step.after = std::move(after);
    step.state = ++states_;
    step.bytes += most - least;
    while (steps_.size() > 1 && is_too_long()) {
        oldest_state_ = steps_.front().state;
        steps_.pop_front();
    }
    done_ = steps_.size();
}

bool History::is_too_long() const {
    std::uint64_t bytes = 0;
    for (const Step& step : steps_) bytes += step.bytes;
    return steps_.size() > kMostSteps || bytes > most_bytes_;
}

History::Version History::undo() {
    return undoable() > 0 ? steps_[--done_].before : nullptr;
}

History::Version History::redo() {
    return redoable() > 0 ? steps_[done_++].after : nullptr;
}

}  // namespace voxstage::viewer
