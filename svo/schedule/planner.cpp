#include "svo/schedule/planner.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "svo/util/host_device.hpp"

// The constants were tuned by sweeps of the benchmark that docs/performance.md describes.
namespace voxstage {
namespace {

/// Pausing a ray costs as much as five steps, so only the long tail is worth it.
constexpr float kSurvivorShare = 0.012F;
constexpr float kLeastBudget = 16;
constexpr float kMostBudget = 1024;

/// Teams pay while each warp has few rays, and otherwise only waste instructions.
constexpr std::uint32_t kBestRaysPerTeamWarp = 6;
constexpr std::uint32_t kMostRaysPerTeamWarp = 16;

/// A slice that fills the device this many times takes longer than a compaction and its last pass.
constexpr std::uint32_t kWavesPerSlice = 8;

/// Survivors of coherent rays come in runs, and share far fewer warps than chance would give them.
constexpr double kDivergentBelow = 1.9;
constexpr double kCoherentAbove = 2.2;

}  // namespace

Planner::Planner(std::uint32_t resident_warps, Stage stage)
    : resident_warps_(resident_warps), divergent_(stage.kind == StageKind::occlusion || stage.bounce > 0) {}

Plan Planner::plan(Schedule schedule, const Engine& engine, std::uint32_t batch_count) const {
    if (schedule == Schedule::single || schedule == Schedule::mega) return {};
    if (schedule == Schedule::refill) return {.passes = {{{PassKind::refill}}}};

    Plan plan;
    choose_passes(plan, engine);
    if (schedule == Schedule::host) {
        choose_slices(plan, engine, batch_count);
        plan.most_rays_for_teams = most_rays_for_teams();
        return plan;
    }
    // Without a round trip there is nothing to hide. But the last pass is launched before its size is known.
    plan.slice_count = std::max(engine.slices, 1);
    const auto expected = static_cast<std::uint32_t>(last_pass_share_ * static_cast<float>(batch_count));
    if (expected > most_rays_for_teams()) plan.most_rays_for_teams = 0;
    return plan;
}

std::uint32_t Planner::most_rays_for_teams() const {
    // Teams break up the runs of coherent rays. Divergent ones have none to lose, and the longer tail.
    return kMostRaysPerTeamWarp * resident_warps_ * (divergent_ ? 4 : 1);
}

void Planner::choose_passes(Plan& plan, const Engine& engine) const {
    const auto own_budget = static_cast<std::uint32_t>(std::lround(budget_));
    const std::span budgets = engine.budgets.empty() ? std::span(&own_budget, 1) : std::span(engine.budgets);
    // Survivors have been compacted, so only the first pass has lanes to refill.
    PassKind kind = engine.refill.value_or(divergent_) ? PassKind::refill : PassKind::plain;
    plan.pass_count = 0;
    for (const std::uint32_t budget : budgets) {
        plan.passes[plan.pass_count++] = {std::exchange(kind, PassKind::plain), budget};
        if (budget == kUnlimited) return;
    }
    plan.passes[plan.pass_count++] = {PassKind::teams};
}

void Planner::choose_slices(Plan& plan, const Engine& engine, std::uint32_t batch_count) const {
    const std::uint32_t full_slice = kWavesPerSlice * resident_warps_ * kWarpSize;
    const auto survivors = static_cast<std::uint32_t>(last_pass_share_ * static_cast<float>(batch_count));
    const std::uint32_t wanted = std::max({2U, divide_up(batch_count, full_slice),
                                           1 + divide_up(survivors, kMostRaysPerTeamWarp * resident_warps_)});
    const bool can_slice = plan.pass_count > 1 && batch_count >= 2 * Plan::kSliceAlignment;
    plan.slice_count =
        engine.slices > 0 ? engine.slices : static_cast<int>(can_slice ? std::min(wanted, 4U) : 1);
    plan.has_cover = engine.budgets.empty() && plan.slice_count > 1;
}

void Planner::observe(const Plan& plan, std::uint32_t batch_count, const Outcome& outcome) {
    if (plan.pass_count == 1) return;
    const auto staged = static_cast<float>(plan.staged_rays(batch_count));
    if (staged == 0) return;
    const auto survivors = static_cast<float>(outcome.survivors[0]);
    last_pass_share_ = static_cast<float>(outcome.survivors[plan.pass_count - 2]) / staged;

    // Survivors fall off with about the fourth power of the budget.
    const float wanted =
        std::min(staged * kSurvivorShare, static_cast<float>(kBestRaysPerTeamWarp * resident_warps_));
    const float correction = std::clamp(std::pow((survivors + 1) / (wanted + 1), 0.2F), 0.7F, 1.5F);
    if (plan.pass_count == 2) {
        budget_ =
            std::clamp(static_cast<float>(plan.passes[0].budget) * correction, kLeastBudget, kMostBudget);
    }

    constexpr std::uint32_t kEnoughToJudge = 200;
    if (outcome.survivors[0] < kEnoughToJudge || survivors > staged / 4) return;
    const double by_chance = staged / kWarpSize * (1 - std::pow(1.0 - survivors / staged, kWarpSize));
    divergent_ = by_chance / outcome.warps_with_survivors < (divergent_ ? kCoherentAbove : kDivergentBelow);
}

}  // namespace voxstage
