#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "voxstage/camera.hpp"

namespace voxstage::viewer {

/// Follows each move of the camera to the screen. `pictures` counts the new pictures presented so far,
/// including any that this turn of the main loop presents: a move that is read with picture n and is first
/// seen in picture n + 2 has taken two frames.
class LatencyMeter {
public:
    /// The input has left the camera there.
    void read(const Camera& camera, double time, std::uint64_t pictures);
    /// A picture from that camera has been swapped onto the screen.
    void show(const Camera& camera, double time, std::uint64_t pictures);

    /// Those that have reached the screen, themselves or as part of a later one.
    std::uint64_t moves() const { return moves_; }
    std::uint64_t most_frames() const { return most_frames_; }
    double total_seconds() const { return total_seconds_; }

private:
    struct Move {
        Camera camera;
        double time = 0;
        std::uint64_t pictures = 0;
    };

    std::optional<Camera> camera_;
    std::deque<Move> waiting_;
    std::uint64_t moves_ = 0;
    std::uint64_t most_frames_ = 0;
    double total_seconds_ = 0;
};

/// Follows an edit to the screen: the first that begins while no other is on its way.
class EditLatency {
public:
    void begin(double time) { began_at_ = began_at_.value_or(time); }
    /// The window has that version of the scene now.
    void made(std::uint64_t version, double time);
    /// No more versions are coming, so an edit that has made none changed nothing.
    void rest();
    /// A picture of that version has been swapped onto the screen.
    void show(std::uint64_t version, double time);

    bool is_in(std::uint64_t version) const { return version_ && version >= *version_; }
    const std::optional<double>& began_at() const { return began_at_; }
    std::uint64_t edits() const { return edits_; }
    /// Of the last of those, from its beginning.
    double seconds_to_make() const { return seconds_to_make_; }
    double seconds_to_show() const { return seconds_to_show_; }

private:
    std::optional<double> began_at_;
    std::optional<std::uint64_t> version_;
    std::uint64_t edits_ = 0;
    double seconds_to_make_ = 0;
    double seconds_to_show_ = 0;
};

}  // namespace voxstage::viewer
