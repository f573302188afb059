#pragma once

#include <array>
#include <functional>
#include <vector>

#include "voxstage/profile.hpp"

// Turns a frame's step records into what the panels show.
namespace voxstage::viewer {

inline constexpr int kStepKinds = static_cast<int>(Step::present) + 1;

/// One pass of one stage, over all its slices. Time in which they overlap counts once.
struct PassSummary {
    std::uint64_t rays_in = 0;
    std::uint64_t rays_out = 0;
    std::optional<LaneUse> lanes{};
    std::array<double, kStepKinds> step_ms{};

    double ms(Step step) const { return step_ms[static_cast<int>(step)]; }
};

struct StageSummary {
    Stage stage;
    std::vector<PassSummary> passes{};
};

/// The stages that trace rays, in the order they ran: from the modelled passes if there are any.
std::vector<StageSummary> summarise_stages(const FrameProfile& profile);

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

/// When each stage ran. Slices overlap, so a stage lasts from its first trace until the next stage's.
std::vector<std::pair<Stage, Span>> stage_spans(const FrameProfile& profile);

/// The time in which rays were being traced or compacted, in one stage or in all.
double tracing_ms(const FrameProfile& profile, std::optional<Stage> stage = {});

}  // namespace voxstage::viewer
