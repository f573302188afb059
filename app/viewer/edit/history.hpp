#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "voxstage/scene.hpp"

namespace voxstage::viewer {

/// The scenes before and after each stroke. The oldest are forgotten when there are too many, or they have
/// added too much memory.
class History {
public:
    using Version = std::shared_ptr<const Scene>;

    static constexpr std::size_t kMostSteps = 200;
    static constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30;

    explicit History(std::uint64_t most_bytes = kMostBytes) : most_bytes_(most_bytes) {}

    /// Drops what could be redone. Changes in a row with the same `stroke` are one step.
    void add(std::uint64_t stroke, Version before, Version after);

    std::size_t undoable() const { return done_; }
    std::size_t redoable() const { return steps_.size() - done_; }
    /// The scene to show, on the frame that the step changed. Null if there is no such step.
    Version undo();
    Version redo();

    bool is_saved() const { return state() == saved_; }
    void mark_saved() { saved_ = state(); }
    /// No undoing leads back to what the file holds now.
    void forget_saved() { saved_ = ++states_; }

private:
    struct Step {
        std::uint64_t stroke;
        Version before;
        Version after{};
        std::uint64_t state = 0;  // Names `after`, whichever frame it shows.
        std::uint64_t bytes = 0;
    };

    std::uint64_t state() const { return done_ > 0 ? steps_[done_ - 1].state : oldest_state_; }
    bool is_too_long() const;

    std::uint64_t most_bytes_;
    std::deque<Step> steps_;
    std::size_t done_ = 0;
    std::uint64_t states_ = 0;
    std::uint64_t oldest_state_ = 0;
    std::uint64_t saved_ = 0;
};

}  // namespace voxstage::viewer
