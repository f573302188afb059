#include "svo/schedule/planner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxstage {

// The constants were tuned by sweeps of the benchmark that docs/performance.md describes.
namespace {

/// Pausing a ray costs as much as five steps, so unless most lanes are idle, only the long tail is worth it.
constexpr float kTailShare = 0.012F;
constexpr float kEarlyShare = 0.2F;
constexpr float kLeastBudget = 16;
constexpr float kMostBudget = 1024;
/// In times that the device is filled with rays.
constexpr std::uint32_t kFewestFillsToPause = 5;

/// Teams pay while each warp has few rays, and otherwise only waste instructions.
constexpr std::uint32_t kBestRaysPerTeamWarp = 6;
constexpr std::uint32_t kMostRaysPerTeamWarp = 16;

/// Survivors of coherent rays come in runs, and share far fewer warps than chance would give them.
constexpr double kDivergentBelow = 1.9;
constexpr double kCoherentAbove = 2.2;

}  // namespace

Planner::Planner(const DeviceSize& device, Stage stage, Schedule schedule, Traffic traffic)
    : resident_warps_(device.resident_warps),
      kind_(stage.kind),
      schedule_(schedule),
      traffic_(traffic),
      divergent_(stage.kind == StageKind::occlusion || stage.bounce > 0) {}

Plan Planner::plan(const Engine& engine, std::uint32_t rays) const {
    if (schedule_ == Schedule::single || schedule_ == Schedule::mega) return {};
    if (schedule_ == Schedule::refill) return {.passes = {{{PassKind::refill}}}};

    // Survivors have been compacted, so only the first pass has lanes to refill.
    PassKind kind = refills(engine) ? PassKind::refill : PassKind::plain;
    Plan plan{.pass_count = 0};
    for (const std::uint32_t budget : engine.budgets.empty() ? own_budgets(kind) : engine.budgets) {
        plan.passes[plan.pass_count++] = {std::exchange(kind, PassKind::plain), budget};
        if (budget == kUnlimited) return plan;
    }
    plan.passes[plan.pass_count++] = {traffic_ == Traffic::frame ? PassKind::plain : PassKind::teams};
    if (traffic_ == Traffic::frame && engine.budgets.empty())
        plan.fewest_rays_to_pause = kFewestFillsToPause * resident_warps_ * kWarpSize;

    // Teams break up the runs of coherent rays. Divergent ones have none to lose, and the longer tail.
    const std::uint32_t most_for_teams = kMostRaysPerTeamWarp * resident_warps_ * (divergent_ ? 4 : 1);
    if (schedule_ == Schedule::host) plan.most_rays_for_teams = most_for_teams;
    // `device` launches its last pass before the size is known.
    if (schedule_ == Schedule::device && expected_survivors(rays) > most_for_teams)
        plan.most_rays_for_teams = 0;
    return plan;
}

bool Planner::refills(const Engine& engine) const {
    // Occlusion rays are short, so compaction does as well for them, and leaves their shading in the kernel.
    return engine.refill.value_or(divergent_ && kind_ != StageKind::occlusion);
}

std::vector<std::uint32_t> Planner::own_budgets(PassKind first) const {
    if (compacts_early(first)) return {static_cast<std::uint32_t>(std::lround(early_budget_))};
    return {traffic_ == Traffic::frame ? kUnlimited : static_cast<std::uint32_t>(std::lround(tail_budget_))};
}

std::uint32_t Planner::expected_survivors(std::uint32_t rays) const {
    return static_cast<std::uint32_t>(last_pass_share_ * static_cast<float>(rays));
}

void Planner::observe(const Plan& plan, const Outcome& outcome) {
    if (plan.pass_count == 1 || outcome.rays == 0) return;
    const auto rays = static_cast<float>(outcome.rays);
    const auto survivors = static_cast<float>(outcome.survivors[0]);
    last_pass_share_ = static_cast<float>(outcome.survivors[plan.pass_count - 2]) / rays;

    if (plan.pass_count == 2) {
        const bool is_early = compacts_early(plan.passes[0].kind);
        float wanted = rays * (is_early ? kEarlyShare : kTailShare);
        if (traffic_ == Traffic::lone_batch && !is_early)
            wanted = std::min(wanted, static_cast<float>(kBestRaysPerTeamWarp * resident_warps_));
        // Survivors fall off with about the fourth power of the budget.
        const float correction = std::clamp(std::pow((survivors + 1) / (wanted + 1), 0.2F), 0.7F, 1.5F);
        float& budget = is_early ? early_budget_ : tail_budget_;
        budget =
            std::clamp(static_cast<float>(plan.passes[0].budget) * correction, kLeastBudget, kMostBudget);
    }

    // A frame's stage is known by its kind. A batch shows whether it diverges by where its survivors lie.
    constexpr std::uint32_t kEnoughToJudge = 200;
    if (traffic_ == Traffic::frame || outcome.survivors[0] < kEnoughToJudge || survivors > rays / 3) return;
    const double by_chance = rays / kWarpSize * (1 - std::pow(1.0 - survivors / rays, kWarpSize));
    divergent_ = by_chance / static_cast<double>(outcome.warps_with_survivors) <
                 (divergent_ ? kCoherentAbove : kDivergentBelow);
}

}  // namespace voxstage
