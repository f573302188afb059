#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "voxstage/profile.hpp"

// Turns a frame's step records into what the panels show.
namespace voxstage::viewer {

inline constexpr int kStepKinds = static_cast<int>(Step::present) + 1;

/// One pass of one stage, summed over the waves; or several passes together.
struct PassSummary {
    std::uint64_t rays_in = 0;
    std::uint64_t rays_out = 0;
    std::optional<LaneUse> lanes{};
    std::optional<LaneUse> uncompacted{};  // Of the same steps of the same rays.
    float occupancy = 0;                   // Of one pass alone.
    /// Steps that overlap on the GPU share that time equally, so these add up over a frame.
    std::array<double, kStepKinds> step_ms{};
    double packing_ms = 0;  // The GPU's time in the compaction that came before the pass.
    /// An estimate: the instructions that compaction saved, at the frame's mean time for one, less
    /// `packing_ms`.
    std::optional<double> won_ms{};

    double ms(Step step) const { return step_ms[static_cast<int>(step)]; }
};

struct StageSummary {
    Stage stage;
    std::vector<PassSummary> passes{};
};

/// The stages that trace rays, in the order they ran: from the modelled passes if there are any.
std::vector<StageSummary> summarise_stages(const FrameProfile& profile);

/// All their passes together. Its rays are those that began a stage.
PassSummary sum_of(std::span<const StageSummary> stages);

struct Span {
    double start_ms = 0;
    double end_ms = 0;

    friend bool operator==(Span, Span) = default;
};

/// The union of the chosen steps, as disjoint spans in order.
std::vector<Span> busy_spans(const FrameProfile& profile,
                             const std::function<bool(const StepRecord&)>& chosen);

/// What disjoint, ordered spans leave of [0, end_ms].
std::vector<Span> gaps_between(const std::vector<Span>& spans, double end_ms);

double total_ms(const std::vector<Span>& spans);

/// How much of the frame's wall time its steps account for.
double covered_share(const FrameProfile& profile);

/// The spans in which any stream had a step.
std::vector<Span> gpu_spans(const FrameProfile& profile);

/// How much of the time up to the GPU's last step those spans take. After it, the GPU is in the next frame.
double gpu_share(const FrameProfile& profile);

/// When each stage of a frame on the CPU ran: from its first trace until the next stage's.
std::vector<std::pair<Stage, Span>> stage_spans(const FrameProfile& profile);

}  // namespace voxstage::viewer
