#pragma once

#include <cstdint>

#include "svo/schedule/plan.hpp"
#include "svo/trace/phase.hpp"
#include "svo/trace/ray.hpp"
#include "svo/trace/ray_stats.hpp"
#include "voxstage/profile.hpp"

// What the kernels and the CPU's model of them must agree on.
namespace voxstage {

/// A refilling warp stops for new rays when no more than this many lanes are walking.
inline constexpr std::uint32_t kRefillAt = 18;
/// When there are no more, it forms teams at this many.
inline constexpr std::uint32_t kTeamsAt = 6;
/// How many steps each lane of a team takes before the team meets again.
inline constexpr std::uint32_t kTeamRound = 12;

/// The instructions of each phase, counted in the sm_90 disassembly of the closest-hit kernels.
SVO_HOST_DEVICE constexpr std::uint32_t instructions(Phase phase) {
    switch (phase) {
        case Phase::launch:
            return 61;
        case Phase::start:
            return 68;
        case Phase::enter:
            return 74;
        case Phase::root:
            return 85;
        case Phase::turn:
            return 9;
        case Phase::advance:
            return 21;
        case Phase::pop:
            return 24;
        case Phase::descend:
            return 4;
        case Phase::push:
            return 22;
        case Phase::finish:
            return 42;
        case Phase::refill:
            return 51;
        case Phase::regroup:
            return 156;
    }
    return 0;
}

/// Sums over the instructions that some warps issued.
struct LaneCounts {
    unsigned long long issued = 0;  // The type of CUDA's atomics.
    unsigned long long active = 0;  // Lanes that ran the instruction,
    unsigned long long live = 0;    // and those and the ones that had a ray and waited.

    LaneUse use() const {
        if (issued == 0) return {};
        const auto share = [&](unsigned long long lanes) {
            return static_cast<float>(static_cast<double>(lanes) / static_cast<double>(issued * kWarpSize));
        };
        return {share(active), share(issued * kWarpSize - live), share(live - active),
                static_cast<double>(issued)};
    }
};

/// Adds a ray's `steps` in one pass, at the `efficiency` (in 255ths) of its warp, to what it had before.
SVO_HOST_DEVICE RayStats add_pass(RayStats before, std::uint32_t pass, std::uint32_t steps,
                                  std::uint32_t efficiency) {
    const std::uint32_t total = before.steps + steps;
    const std::uint32_t mean =
        total == 0 ? efficiency : (before.efficiency * before.steps + efficiency * steps) / total;
    return {static_cast<std::uint16_t>(total < 0xFFFF ? total : 0xFFFF), static_cast<std::uint8_t>(pass),
            static_cast<std::uint8_t>(mean)};
}

}  // namespace voxstage
