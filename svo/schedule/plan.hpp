#pragma once

#include <array>
#include <cstdint>

#include "svo/schedule/engine.hpp"

namespace voxstage {

inline constexpr std::uint32_t kWarpSize = 32;

/// How a pass gives its rays to lanes.
enum class PassKind : std::uint8_t {
    plain,   // One thread per ray.
    refill,  // Persistent warps that hand new rays to their idle lanes.
    teams,   // Several lanes per ray, each walking a stretch of it. Has no budget.
};

struct PassPlan {
    PassKind kind = PassKind::plain;
    std::uint32_t budget = kUnlimited;
    /// Of the device, for a pass of persistent warps. They never yield, so waves that overlap must share it.
    std::uint32_t quarters = 4;
};

/// How the rays of one stage are traced. Only the last pass is unlimited.
struct Plan {
    std::array<PassPlan, kMaxPasses> passes{};
    int pass_count = 1;
    /// A teams pass with more rays than this runs as a plain one, which wastes less on a full GPU.
    std::uint32_t most_rays_for_teams = kUnlimited;
    /// A wave with fewer rays than this has one pass: a round trip would take longer than the rays do.
    std::uint32_t fewest_rays_to_pause = 0;

    PassPlan pass(int number, std::uint32_t rays) const {
        PassPlan how = passes[number];
        if (how.kind == PassKind::teams && rays > most_rays_for_teams) how.kind = PassKind::plain;
        return how;
    }
};

/// What the rays of a stage showed of themselves, for planning its next run. Sums over the waves.
struct Outcome {
    std::uint64_t rays = 0;                             // That had a budget.
    std::array<std::uint64_t, kMaxPasses> survivors{};  // Of each pass.
    /// The warps of the first pass that had a survivor, had its rays been given out 32 at a time.
    std::uint64_t warps_with_survivors = 0;
};

}  // namespace voxstage
