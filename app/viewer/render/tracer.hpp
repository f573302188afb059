#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/common/comparison.hpp"
#include "app/viewer/render/pacing.hpp"
#include "svo/render/film/accumulator.hpp"

namespace voxstage::viewer {

/// The picture that the window wants.
struct Request {
    std::shared_ptr<const SceneData> scene{};
    RenderSettings render{};
    DevelopSettings develop{};
    Engine engine{};
    int epoch = 0;              // A new one starts the film afresh.
    std::uint32_t samples = 1;  // Where refining stops.
    bool count_lanes = false;   // Now and then.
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

/// Decides what each frame on one backend does: preview, refine, count lanes or nothing.
class Tracer {
public:
    /// Develops the film, which has that size, and sends the pixels on their way.
    using Deliver = std::function<void(Accumulator&, const DevelopSettings&, glm::ivec2, FrameProfile*)>;

    explicit Tracer(std::unique_ptr<Backend> backend);

    const BackendInfo& info() const { return info_; }

    /// The time from which render() has something to do; kNever if the picture is finished.
    double next_work(const Request& request) const;

    /// Whether the next frame is the first sight of a changed view. Later frames may be abandoned.
    bool is_moving(const Request& request) const;

    /// After an exception the film starts afresh.
    FrameReport render(const Request& request, const Deliver& deliver);

private:
    void adopt(const Request& request);
    RenderSettings preview_of(RenderSettings settings) const;
    void take_frame(FrameReport& report, const RenderSettings& settings, const Deliver& deliver);
    FrameProfile count_single_kernel();
    Comparison compare();

    std::unique_ptr<Backend> backend_;
    BackendInfo info_;
    std::optional<Accumulator> accumulator_;
    Request last_;
    std::uint32_t samples_ = 0;  // Of the picture that `last_` asks for; previews do not count.
    bool configured_ = false;    // Whether the backend has the engine of `last_`.
    bool counted_ = false;       // Whether that picture's lanes have been.
    double changed_at_ = 0;
    double timed_at_ = 0;
    double refine_from_ = 0;
    PreviewSize preview_size_;
    CountingBudget budget_;
};

}  // namespace voxstage::viewer
