#include "cpu/warp_model/kernels.hpp"

#include <atomic>
#include <cmath>
#include <mutex>
#include <utility>
#include <vector>

#include "cpu/warp_model/warp.hpp"
#include "svo/schedule/team.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

/// A paused ray in the care of a warp.
struct TeamRay {
    std::uint32_t index = 0;
    float t = 0;
    float stretch = 0;
};

/// How a warp's teams stand after a round.
struct Round {
    std::uint32_t team_size;
    Lanes walking;
    Lanes joined;  // At the next lane's joint.

    std::uint32_t front(std::uint32_t team) const {
        return team * team_size + std::countr_one(joined >> (team * team_size));
    }
};

/// One warp's way through a pass. Each kernel here follows its namesake in gpu/trace, with a set of lanes
/// where that has a condition.
class Kernel {
public:
    Kernel(const ModelPass& pass, Warp& warp, std::uint32_t number)
        : pass_(pass), warp_(warp), number_(number) {}

    void run() {
        warp_.launch();
        if (pass_.how.kind == PassKind::plain) plain();
        if (pass_.how.kind == PassKind::refill) refill();
        if (pass_.how.kind == PassKind::teams) teams();
    }

private:
    void plain() {
        const Lanes with_ray = fetch(Warp::kAll);
        Lanes walking = take(with_ray);
        for (std::uint32_t steps = 0; walking != 0 && steps < pass_.how.budget; ++steps)
            walking = warp_.step(walking);
        pause(walking);
        finish(with_ray & ~walking);
        record(with_ray);
    }

    void refill() {
        const bool budgeted = pass_.how.budget != kUnlimited;
        Lanes walking = 0;
        for (bool more = true; more;) {
            warp_.issue(Phase::refill, Warp::kAll);
            warp_.begin_rays(~walking);
            const Lanes dealt = fetch(~walking);
            const Lanes with_ray = walking | dealt;
            walking |= take(dealt);

            more = next_position() < pass_.count;
            const std::uint32_t too_few_at_last = budgeted ? 0 : kTeamsAt;
            const auto too_few = static_cast<int>(more ? kRefillAt : too_few_at_last);
            const auto is_spent = [&](std::uint32_t lane) { return warp_.steps(lane) == pass_.how.budget; };
            Lanes spent = 0;
            for (bool thin = false; walking != 0 && !thin; walking &= ~spent) {
                walking = warp_.step(walking);
                thin = std::popcount(walking) <= too_few;
                if (budgeted) spent |= ballot(walking, is_spent);
            }

            pause(spent);
            finish(with_ray & ~walking & ~spent);
            record(more ? with_ray & ~walking : with_ray);
        }
        for_each_lane(walking, [&](std::uint32_t lane) { hold(index_[lane], warp_.t(lane)); });
        finish_in_teams();
    }

    void teams() {
        for (std::uint32_t position = number_; position < pass_.count; position += pass_.warps) {
            hold(pass_.list[position], pass_.batch.hits[pass_.list[position]].t);
            if (held_count_ == kWarpSize) finish_in_teams();
        }
        finish_in_teams();
    }

    /// The queue goes to the warps 32 rays at a time, in turn. On a GPU, whichever asks first is served.
    std::uint32_t next_position() const {
        return (dealt_ / kWarpSize * pass_.warps + number_) * kWarpSize + dealt_ % kWarpSize;
    }

    /// Returns those of `lanes` that got a ray.
    Lanes fetch(Lanes lanes) {
        return ballot(lanes, [&](std::uint32_t lane) {
            const std::uint32_t position = next_position();
            if (position >= pass_.count) return false;
            ++dealt_;
            index_[lane] = pass_.list != nullptr ? pass_.list[position] : pass_.first + position;
            from_[lane] = pass_.list != nullptr ? pass_.batch.hits[index_[lane]].t : 0;
            return true;
        });
    }

    Lanes take(Lanes lanes) { return warp_.resume(warp_.start(lanes, pass_.batch.rays, index_), from_); }

    void hold(std::uint32_t index, float t) { held_[held_count_++] = {index, t, first_stretch(t)}; }

    void finish_in_teams() {
        while (held_count_ > 0) {
            warp_.issue(Phase::regroup, Warp::kAll);
            warp_.begin_rays(Warp::kAll);
            const std::uint32_t teams = std::exchange(held_count_, 0);
            const Round round = walk_round(teams);

            Lanes ended = 0;
            for (std::uint32_t team = 0; team < teams; ++team)
                ended |= lane_bit(round.front(team)) & ~round.walking;
            finish(ended);
            for (std::uint32_t team = 0; team < teams; ++team) settle(round, team);
        }
    }

    Round walk_round(std::uint32_t teams) {
        const std::uint32_t team_size = kWarpSize / teams;
        const Lanes in_teams = Warp::kAll >> (kWarpSize - teams * team_size);
        for_each_lane(in_teams, [&](std::uint32_t lane) {
            const TeamRay& ray = held_[lane / team_size];
            index_[lane] = ray.index;
            from_[lane] = std::fma(static_cast<float>(lane % team_size), ray.stretch, ray.t);
        });
        const Lanes within = ballot(warp_.start(in_teams, pass_.batch.rays, index_), [&](std::uint32_t lane) {
            return lane % team_size == 0 || from_[lane] < warp_.t_end(lane);
        });
        Lanes walking = warp_.step(warp_.resume(within, from_));

        PerLane<float> target;
        target.fill(kInfinity);
        for_each_lane(walking, [&](std::uint32_t lane) {
            if (lane % team_size != 0) target[lane - 1] = warp_.t(lane);
        });
        Lanes stepping = walking;
        for (std::uint32_t steps = 0; stepping != 0 && steps < kTeamRound; ++steps) {
            const Lanes short_of_it =
                ballot(stepping, [&](std::uint32_t lane) { return warp_.t(lane) < target[lane]; });
            stepping = warp_.step(short_of_it);
            walking = (walking & ~short_of_it) | stepping;
        }
        return {team_size, walking,
                ballot(walking, [&](std::uint32_t lane) { return warp_.t(lane) == target[lane]; })};
    }

    /// Records a team's proven steps, and holds its ray for another round unless its front has ended.
    void settle(const Round& round, std::uint32_t team) {
        const std::uint32_t front = round.front(team);
        std::uint32_t steps = 1;  // A later lane's step to its joint is also the last of the lane before.
        for (std::uint32_t lane = team * round.team_size; lane <= front; ++lane)
            steps += warp_.steps(lane) - 1;
        record(front, steps);
        if ((round.walking & lane_bit(front)) == 0) return;
        const float t = warp_.t(front);
        const bool took_whole_round = warp_.steps(front) == 1 + kTeamRound;
        held_[held_count_++] = {index_[front], t,
                                took_whole_round ? next_stretch(t - from_[front]) : held_[team].stretch};
    }

    void pause(Lanes lanes) {
        for_each_lane(lanes, [&](std::uint32_t lane) {
            const std::uint32_t index = index_[lane];
            pass_.batch.hits[index].t = warp_.t(lane);
            std::atomic_ref(pass_.paused[index / kWarpSize]) |= lane_bit(index % kWarpSize);
        });
    }

    void finish(Lanes lanes) {
        warp_.issue(Phase::finish, lanes);
        for_each_lane(lanes,
                      [&](std::uint32_t lane) { pass_.batch.hits[index_[lane]] = warp_.result(lane); });
    }

    void record(Lanes lanes) {
        for_each_lane(lanes, [&](std::uint32_t lane) { record(lane, warp_.steps(lane)); });
    }

    void record(std::uint32_t lane, std::uint32_t steps) {
        RayStats& stats = pass_.stats[index_[lane]];
        stats = add_pass(stats, pass_.number, steps, warp_.efficiency(lane));
    }

    const ModelPass& pass_;
    Warp& warp_;
    std::uint32_t number_;
    std::uint32_t dealt_ = 0;
    PerLane<std::uint32_t> index_{};
    PerLane<float> from_{};
    PerLane<TeamRay> held_{};
    std::uint32_t held_count_ = 0;
};

void operator+=(LaneCounts& sum, const LaneCounts& counts) {
    sum = {sum.issued + counts.issued, sum.active + counts.active, sum.live + counts.live};
}

using PassCounts = std::array<LaneCounts, kMaxPasses>;

/// Follows count_uncompacted in gpu/profile.
void walk_uncompacted(Warp& warp, const Ray* rays, const std::uint32_t* items, Slice own, const Plan& plan,
                      PassCounts& sums) {
    PerLane<std::uint32_t> index{};
    Lanes with_ray = 0;
    for (std::uint32_t ray = own.first; ray < own.first + own.count; ++ray) {
        index[items[ray] % kWarpSize] = ray;
        with_ray |= lane_bit(items[ray] % kWarpSize);
    }
    warp.launch();
    Lanes walking = warp.resume(warp.start(with_ray, rays, index), {});
    for (int pass = 0;; ++pass) {
        for (std::uint32_t steps = 0; walking != 0 && steps < plan.passes[pass].budget; ++steps)
            walking = warp.step(walking);
        if (walking == 0) warp.issue(Phase::finish, with_ray);
        sums[pass] += warp.take_counts();
        if (walking == 0) return;
    }
}

constexpr std::size_t kWarpsPerTask = 16;

}  // namespace

PassCounts run_model_uncompacted(const TraceScene& scene, const RayBatch& batch, Slice slice,
                                 const std::uint32_t* items, const Plan& plan) {
    std::vector<Slice> warps;
    for (std::uint32_t ray = slice.first; ray < slice.first + slice.count; ++ray) {
        if (warps.empty() || items[ray] / kWarpSize != items[ray - 1] / kWarpSize) warps.push_back({ray, 0});
        ++warps.back().count;
    }
    PassCounts total{};
    std::mutex mutex;
    parallel_ranges(warps.size(), kWarpsPerTask, [&](std::size_t begin, std::size_t end) {
        PassCounts sums{};
        with_warp(scene, batch.query, [&](Warp& warp) {
            for (std::size_t number = begin; number < end; ++number)
                walk_uncompacted(warp, batch.rays, items, warps[number], plan, sums);
        });
        const std::scoped_lock lock(mutex);
        for (int pass = 0; pass < plan.pass_count; ++pass) total[pass] += sums[pass];
    });
    return total;
}

LaneCounts run_model_pass(const ModelPass& pass) {
    LaneCounts total;
    std::mutex mutex;
    parallel_ranges(pass.warps, kWarpsPerTask, [&](std::size_t begin, std::size_t end) {
        LaneCounts sum;
        with_warp(pass.scene, pass.batch.query, [&](Warp& warp) {
            for (std::size_t number = begin; number < end; ++number) {
                Kernel(pass, warp, static_cast<std::uint32_t>(number)).run();
                sum += warp.take_counts();
            }
        });
        const std::scoped_lock lock(mutex);
        total += sum;
    });
    return total;
}

}  // namespace voxstage
