#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>

#include "app/common/comparison.hpp"
#include "svo/render/settings.hpp"

namespace voxstage::viewer {

/// The picture that the window wants.
struct Request {
    std::shared_ptr<const Scene> scene{};
    RenderSettings render{};
    DevelopSettings develop{};
    Engine engine{};
    int epoch = 0;              // A new one starts the film afresh.
    std::uint32_t samples = 1;  // Where refining stops.
    bool count_lanes = false;   // Asks for lanes to be counted, as often as time allows.
    bool time_all = false;      // Every frame is timed, and adds one sample.
    bool compare = false;       // Turning this on runs every schedule on the view, once.
    bool endless = false;       // Frames go on when the picture has converged.

    /// Whether samples taken for `other` are of any use for this.
    bool shares_film(const Request& other) const {
        return scene == other.scene && render == other.render && engine == other.engine &&
               epoch == other.epoch;
    }

    friend bool operator==(const Request&, const Request&) = default;
};

/// What one frame did.
struct FrameReport {
    Request request{};
    Where where = Where::cpu;
    glm::ivec2 size{0};
    bool preview = false;  // Smaller or plainer than was asked for.
    std::uint32_t samples = 0;
    double duration_ms = 0;  // Of one sample and its delivery, without counting.
    std::optional<FrameProfile> profile{};
    std::optional<FrameProfile> single{};  // With a counted profile: the same rays in one kernel.
    std::optional<Comparison> comparison{};
};

/// Chooses the size of the CPU's pictures while the view moves: the largest that keeps the frame rate, but
/// never less than a quarter of the pixels.
class PreviewSize {
public:
    glm::ivec2 of(glm::ivec2 full) const {
        // In eighths of a side, so that the size does not change with every frame.
        const int eighths = static_cast<int>(std::clamp(side_that_fits(full) * 8, 4.0, 8.0));
        return (full * eighths + 7) / 8;
    }

    /// Whether even a quarter is too slow.
    bool falls_short(glm::ivec2 full) const { return side_that_fits(full) < 0.5; }

    void record(glm::ivec2 size, double seconds) {
        seconds_per_pixel_ = std::lerp(seconds_per_pixel_, seconds / (size.x * size.y), 0.4);
    }

private:
    static constexpr double kFrameSeconds = 0.025;  // Leaves time to present 30 frames a second.

    double side_that_fits(glm::ivec2 full) const {
        return std::sqrt(kFrameSeconds / (seconds_per_pixel_ * full.x * full.y));
    }

    double seconds_per_pixel_ = 1e-7;
};

/// Spaces out the counted frames so that they take a fixed share of the time, however slow they are.
class CountingBudget {
public:
    static constexpr double kShare = 0.03;

    bool allows(double time) const { return time >= next_; }
    void spend(double time, double seconds) { next_ = time + std::max(seconds / kShare, kShortestGap); }
    void allow_now() { next_ = 0; }

private:
    static constexpr double kShortestGap = 0.25;  // Figures that change faster cannot be read.

    double next_ = 0;
};

/// Drives a Renderer towards the picture that is requested. It decides what each frame does: show a quick
/// preview, add samples, count lanes or nothing.
class FramePacer {
public:
    /// Develops the film, which has that size, and sends the pixels on their way.
    using Deliver = std::function<void(Renderer&, const DevelopSettings&, glm::ivec2, FrameProfile*)>;

    explicit FramePacer(Where where) : where_(where) {}

    /// The time from which render() has something to do; kNever if the picture is finished.
    double next_work(const Request& request) const;

    /// Whether the next frame is the first sight of a changed view. Later frames may be abandoned.
    bool is_moving(const Request& request) const;

    /// After an exception the film starts afresh.
    FrameReport render(const Request& request, const Deliver& deliver);
    /// Stops asking for work on a request that has failed.
    void give_up(const Request& request) { failed_ = request; }

private:
    void adopt(const Request& request);
    RenderSettings preview_of(RenderSettings settings) const;
    void take_frame(FrameReport& report, const RenderSettings& settings, const Deliver& deliver);
    FrameProfile count_single_kernel();

    Where where_;
    std::optional<Renderer> renderer_;  // From the first scene on.
    Request last_;
    std::optional<Request> failed_;
    std::uint32_t samples_ = 0;  // Of the picture that `last_` asks for; previews do not count.
    bool counted_ = false;       // Whether that picture's lanes have been counted.
    double changed_at_ = 0;
    double timed_at_ = 0;
    double refine_from_ = 0;
    PreviewSize preview_size_;
    CountingBudget budget_;
};

}  // namespace voxstage::viewer
