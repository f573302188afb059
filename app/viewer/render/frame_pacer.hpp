#pragma once

#include <algorithm>
#include <bit>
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
    Where where = Where::cpu;
    int epoch = 0;              // A new one gets a new renderer.
    std::uint32_t samples = 1;  // Where refining stops.
    bool count_lanes = false;   // Asks for lanes to be counted, as often as time allows.
    bool time_all = false;      // Every frame is timed.
    bool compare = false;       // Turning this on runs every schedule on the view, once.
    bool endless = false;       // Frames go on when the picture has converged.
    int document = 0;           // Scenes with the same one are edits or frames of each other.
    std::uint64_t version = 0;  // Rises with each scene.
    bool editing = false;       // Frames are kept short, since an edit must wait for the one under way.
    bool playing = false;       // The next scene is on its way.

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
    glm::ivec2 size{0};
    bool preview = false;       // Smaller or plainer than was asked for, or one of a flight.
    std::uint32_t samples = 0;  // Of the picture.
    std::uint32_t traced = 0;   // The samples of each pixel that this frame took.
    double duration_ms = 0;     // Of those samples and their delivery, without counting.
    double started_at = 0;      // From then until `ended_at` the renderer was at work, counting included.
    double ended_at = 0;
    std::optional<FrameProfile> profile{};
    std::optional<Comparison> comparison{};
    int bounces = 0;  // A preview without any has no occlusion.
};

/// Chooses the size of the CPU's pictures while the view moves: the largest that keeps the frame rate, but
/// never less than 3/8 of each side.
class PreviewSize {
public:
    glm::ivec2 of(glm::ivec2 full) const {
        // In sixteenths of a side, so that the size does not change with every frame.
        const int sixteenths = static_cast<int>(std::clamp(side_that_fits(full), kLeastSide, 1.0) * 16);
        return (full * sixteenths + 15) / 16;
    }

    /// Whether even that is far too slow.
    bool falls_short(glm::ivec2 full) const { return side_that_fits(full) < 0.75 * kLeastSide; }

    void record(glm::ivec2 size, double seconds) {
        // One slow frame says little: it may have had to allocate, or to wait for a core.
        const double now = std::min(seconds / (size.x * size.y), 1.5 * seconds_per_pixel_);
        seconds_per_pixel_ = std::lerp(seconds_per_pixel_, now, 0.4);
    }

private:
    static constexpr double kLeastSide = 0.375;
    static constexpr double kFrameSeconds = 0.025;  // Leaves time to present 30 frames a second.

    double side_that_fits(glm::ivec2 full) const {
        return std::sqrt(kFrameSeconds / (seconds_per_pixel_ * full.x * full.y));
    }

    double seconds_per_pixel_ = 1e-7;
};

/// Chooses how many samples a frame takes on the GPU, where those that go together cost far less each.
class SampleBudget {
public:
    static constexpr double kMovingSeconds = 0.008;
    static constexpr double kRestingSeconds = 0.016;  // The next move may have to wait this long.
    static constexpr double kEditingSeconds = 0.001;

    /// For a picture that has `had` of the `wanted` samples: a power of two.
    std::uint32_t next(glm::ivec2 size, std::uint32_t had, std::uint32_t wanted, bool editing = false) const {
        if (!seconds_per_item_) return 1;
        const double usual = had == 0 ? kMovingSeconds : kRestingSeconds;
        const double seconds = editing ? kEditingSeconds : usual;
        const double fit =
            std::clamp<double>(seconds / (*seconds_per_item_ * size.x * size.y), 1, kSamplesAtOnce);
        // The odd samples go first, so that a finished picture's last frame is a typical one to count.
        const std::uint32_t left = wanted - had;
        const std::uint32_t most = had == 0 ? left : 1U << std::countr_zero(left);
        return std::bit_floor(std::min(static_cast<std::uint32_t>(fit), most));
    }

    void record(glm::ivec2 size, std::uint32_t samples, double seconds) {
        seconds_per_item_ = seconds / samples / size.x / size.y;
    }

private:
    std::optional<double> seconds_per_item_;  // For one sample of one pixel.
};

/// Spaces out a measurement so that it takes a fixed share of the time, however slow it is.
class MeasuringBudget {
public:
    // With the drawing of the panel, these two are to stay under 3%.
    static constexpr double kCountingShare = 0.015;
    static constexpr double kTimingShare = 0.005;

    explicit MeasuringBudget(double share) : share_(share) {}

    bool allows(double time) const { return time >= next_; }
    void spend(double time, double seconds) { next_ = time + std::max(seconds / share_, kShortestGap); }
    void allow_now() { next_ = 0; }

private:
    static constexpr double kShortestGap = 0.25;  // Figures that change faster cannot be read.

    double share_;
    double next_ = 0;
};

/// Drives a Renderer towards the picture that is requested. It decides what each frame does: show a quick
/// preview, add samples, count lanes or nothing.
class FramePacer {
public:
    /// Develops the film, which has that size, and sends the pixels on their way.
    using Deliver = std::function<void(Renderer&, const DevelopSettings&, glm::ivec2, FrameProfile*)>;

    /// The time from which render() has something to do; kNever if the picture is finished.
    double next_work(const Request& request) const;

    /// Whether the next frame is the first sight of a changed view or version. Later frames may be abandoned.
    bool is_moving(const Request& request) const;

    /// After an exception the film starts afresh.
    FrameReport render(const Request& request, const Deliver& deliver);
    /// Stops asking for work on a request that has failed.
    void give_up(const Request& request) { failed_ = request; }

private:
    void adopt(const Request& request);
    RenderSettings preview_of(RenderSettings settings) const;
    void follow_flight(const Request& request);
    DevelopSettings develop_of(bool is_plainer) const;
    void take_frame(FrameReport& report, const RenderSettings& settings, bool is_plainer,
                    const Deliver& deliver);
    std::uint32_t samples_to_add(const RenderSettings& settings, std::uint32_t had) const;
    void charge_measuring(const FrameReport& report);

    std::optional<Renderer> renderer_;  // From the first scene on.
    Request last_;
    std::optional<Request> failed_;
    std::uint32_t samples_ = 0;  // Of the picture that `last_` asks for; previews do not count.
    std::uint32_t group_ = 1;    // The samples that were added last, which a replay traces again.
    bool counted_ = false;       // Whether that picture's lanes have been counted.
    std::uint32_t flight_frames_ = 0;
    std::uint32_t flight_frame_ = 0;  // That the film has, or 0 at rest.
    double changed_at_ = 0;
    double refine_from_ = 0;
    PreviewSize preview_size_;
    SampleBudget sample_budget_;
    MeasuringBudget counting_{MeasuringBudget::kCountingShare};
    MeasuringBudget timing_{MeasuringBudget::kTimingShare};
};

}  // namespace voxstage::viewer
