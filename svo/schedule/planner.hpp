#pragma once

#include "svo/schedule/plan.hpp"
#include "voxstage/profile.hpp"

namespace voxstage {

/// Chooses the passes and slices for one stage of a frame, from what survived in the frames before.
class Planner {
public:
    /// `resident_warps` is how many warps the device runs at once.
    Planner(std::uint32_t resident_warps, Stage stage);

    /// `schedule` is the engine's, or what `auto` picked. The engine's other settings override our own.
    Plan plan(Schedule schedule, const Engine& engine, std::uint32_t batch_count) const;

    void observe(const Plan& plan, std::uint32_t batch_count, const Outcome& outcome);

private:
    std::uint32_t most_rays_for_teams() const;
    void choose_passes(Plan& plan, const Engine& engine) const;
    void choose_slices(Plan& plan, const Engine& engine, std::uint32_t batch_count) const;

    std::uint32_t resident_warps_;
    bool divergent_;
    float budget_ = 64;
    float last_pass_share_ = 0;  // Of the staged rays, last time.
};

}  // namespace voxstage
