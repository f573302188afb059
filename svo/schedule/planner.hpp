#pragma once

#include "svo/schedule/waves.hpp"

namespace voxstage {

/// What else the GPU has to do while it traces a stage, which decides whether pausing rays pays.
enum class Traffic : std::uint8_t {
    frame,       // Other waves fill the gaps that long rays leave, and compaction follows the stage anyway.
    batch,       // Rays of unknown kind that nothing else compacts: a large batch, or a heat map's.
    lone_batch,  // The same with no other waves, so its longest ray sets its time.
};

inline Traffic batch_traffic(const DeviceSize& device, std::uint32_t rays) {
    return is_lone_batch(device, rays) ? Traffic::lone_batch : Traffic::batch;
}

/// Chooses the passes for one stage, from what survived when it ran before.
class Planner {
public:
    /// `schedule` is the engine's, or what `auto` picked.
    Planner(const DeviceSize& device, Stage stage, Schedule schedule, Traffic traffic);

    /// The engine's budgets and refilling override our own. `rays` matters only for a lone batch.
    Plan plan(const Engine& engine, std::uint32_t rays) const;

    /// How many of that many rays would come to the last pass.
    std::uint32_t expected_survivors(std::uint32_t rays) const;

    void observe(const Plan& plan, const Outcome& outcome);

private:
    bool refills(const Engine& engine) const;
    /// Divergent rays in plain passes leave most lanes idle, so they are compacted early.
    bool compacts_early(PassKind first) const { return divergent_ && first == PassKind::plain; }
    std::vector<std::uint32_t> own_budgets(PassKind first) const;

    std::uint32_t resident_warps_;
    StageKind kind_;
    Schedule schedule_;
    Traffic traffic_;
    bool divergent_;
    float early_budget_ = 24;
    float tail_budget_ = 64;
    float last_pass_share_ = 0;  // Of the rays that had a budget, last time.
};

}  // namespace voxstage
