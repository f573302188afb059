#include "app/viewer/measure/explanation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace voxstage::viewer {
namespace {

constexpr double kSlightSaving = 0.02;  // Any less is not worth explaining.

std::string percent(double share) {
    return fmt::format("{:.{}f}%", 100 * share, share < 0.01 ? 1 : 0);
}

double share_of(std::uint64_t part, std::uint64_t all) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(all, 1));
}

double saved_share(const PassSummary& pass) {
    return 1 - pass.lanes->issued / pass.uncompacted->issued;
}

std::string explain_first_pass(const PassSummary& pass, std::uint64_t items) {
    if (const double share = share_of(pass.rays_in, items); share < 1 - kSlightSaving) {
        return fmt::format(
            "Only {} of the samples have such a ray. Left where they were, these rays would keep {} of the "
            "lanes active; packed together they keep {}, which {}.",
            percent(share), percent(pass.uncompacted->active), percent(pass.lanes->active),
            describe_saving(pass));
    }
    if (std::abs(saved_share(pass)) < kSlightSaving) {
        return fmt::format(
            "Every lane starts with a ray, so there is nothing to pack yet. Of the lanes, {} idle because "
            "their "
            "ray has ended, and {} wait while their neighbours are in another phase.",
            percent(pass.lanes->ended), percent(pass.lanes->waiting));
    }
    return fmt::format(
        "Every lane starts with a ray, so there is nothing to pack yet. Idle lanes take new rays, which "
        "makes {} active in place of {}, and {}.",
        percent(pass.lanes->active), percent(pass.uncompacted->active), describe_saving(pass));
}

std::string explain_later_pass(const PassSummary& pass, const PassSummary& first) {
    const bool looks_worse = first.lanes && pass.lanes->active < first.lanes->active;
    const std::string why_low =
        looks_worse
            ? fmt::format(
                  " They walk out of step and end far apart, so fewer lanes are active than the {} of "
                  "pass 0.",
                  percent(first.lanes->active))
            : "";
    return fmt::format(
        "These are the longest {} of the rays.{} Left in their old warps they would keep {} active; packed "
        "together they keep {}, which {}.",
        percent(share_of(pass.rays_in, first.rays_in)), why_low, percent(pass.uncompacted->active),
        percent(pass.lanes->active), describe_saving(pass));
}

}  // namespace

std::string describe_saving(const PassSummary& pass) {
    const double saved = saved_share(pass);
    if (std::abs(saved) < kSlightSaving) return "hardly changes the instructions";
    return saved > 0 ? fmt::format("saves {} of the instructions", percent(saved))
                     : fmt::format("takes {} more instructions", percent(-saved));
}

std::string explain_pass(const StageSummary& stage, std::size_t index, std::uint64_t items) {
    const PassSummary& pass = stage.passes[index];
    if (!pass.lanes) return "No ray reached this pass.";
    if (stage.stage.kind == StageKind::sample && stage.stage.bounce > 0)
        return "So few paths are left that one kernel takes them to their ends: that idles lanes, but spares "
               "the round trips.";
    if (stage.stage.kind == StageKind::sample) {
        return fmt::format(
            "One kernel takes each sample through all its rays, and nothing is compacted. So {} of the lanes "
            "idle because they have no ray, or theirs has ended before the warp's longest.",
            percent(pass.lanes->ended));
    }
    if (!pass.uncompacted) return "These rays were not counted without compaction.";
    return index == 0 ? explain_first_pass(pass, items) : explain_later_pass(pass, stage.passes.front());
}

}  // namespace voxstage::viewer
