#include "cpu/warp_model/warp.hpp"

#include <algorithm>
#include <utility>

#include "svo/trace/walk.hpp"

namespace voxstage {
namespace {

/// How often each phase was entered.
struct Entries {
    std::array<std::uint32_t, kPhases> times{};

    std::uint32_t& operator[](Phase phase) { return times[static_cast<int>(phase)]; }
};

struct CountingProbe {
    Entries* entries;

    void operator()(Phase phase) const { ++(*entries)[phase]; }
};

template <Query kQuery>
class WarpOfWalks final : public Warp {
public:
    explicit WarpOfWalks(const TraceScene& scene)
        : scene_(scene), walks_(make_walks(std::make_index_sequence<kWarpSize>())) {}

    Lanes start(Lanes lanes, const Ray* rays, const PerLane<std::uint32_t>& index) override {
        const Lanes started =
            together(lanes, [&](std::uint32_t lane) { return walks_[lane].start(rays[index[lane]]); });
        for (const Phase phase : {Phase::start, Phase::enter})
            add_once(phase, entries_[Phase::start] + parked_);
        return started;
    }

    /// The way down from the root is a loop, which the warp runs as often as its deepest lane.
    Lanes resume(Lanes lanes, const PerLane<float>& t) override {
        Entries most;
        const Lanes walking = together(lanes, [&](std::uint32_t lane) {
            Entries before = entries_;
            const bool goes_on = walks_[lane].resume(t[lane]);
            for (const Phase phase : kFromRoot)
                most[phase] = std::max(most[phase], entries_[phase] - before[phase]);
            return goes_on;
        });
        for (const Phase phase : kFromRoot)
            add(phase, most[phase], entries_[phase], entries_[Phase::root] + parked_);
        return walking;
    }

    Lanes step(Lanes lanes) override {
        const Lanes walking = together(lanes, [&](std::uint32_t lane) {
            ++steps_[lane];
            return walks_[lane].step();
        });
        for (const Phase phase : kInStep) add_once(phase, entries_[Phase::turn]);
        return walking;
    }

    float t(std::uint32_t lane) const override { return walks_[lane].t(); }
    float t_end(std::uint32_t lane) const override { return walks_[lane].t_end(); }
    WalkHit result(std::uint32_t lane) const override { return walks_[lane].result(); }

private:
    using LaneWalk = Walk<kQuery, LocalMemory, CountingProbe>;

    static constexpr std::array kFromRoot{Phase::root, Phase::descend, Phase::push};
    static constexpr std::array kInStep{Phase::turn, Phase::advance, Phase::pop, Phase::descend, Phase::push};

    template <std::size_t... kLanes>
    PerLane<LaneWalk> make_walks(std::index_sequence<kLanes...> /*lanes*/) {
        return {(static_cast<void>(kLanes), LaneWalk(scene_, {&entries_}))...};
    }

    template <class Body>
    Lanes together(Lanes lanes, const Body& body) {
        entries_ = {};
        return ballot(lanes, body);
    }

    void add_once(Phase phase, std::uint32_t live) {
        add(phase, entries_[phase] > 0 ? 1 : 0, entries_[phase], live);
    }

    WalkScene scene_;
    Entries entries_;
    PerLane<LaneWalk> walks_;
};

}  // namespace

void Warp::launch() {
    counts_ = {};
    begin_rays(kAll);
    issue(Phase::launch, kAll);
}

void Warp::issue(Phase phase, Lanes lanes) {
    if (lanes != 0) add(phase, 1, std::popcount(lanes), std::popcount(lanes));
}

void Warp::begin_rays(Lanes lanes) {
    parked_ = std::popcount(~lanes);
    for_each_lane(lanes, [&](std::uint32_t lane) {
        at_begin_[lane] = counts_;
        steps_[lane] = 0;
    });
}

std::uint32_t Warp::efficiency(std::uint32_t lane) const {
    const auto slots = std::max(counts_.issued - at_begin_[lane].issued, 1ULL) * kWarpSize;
    return static_cast<std::uint32_t>((255 * (counts_.active - at_begin_[lane].active) + slots / 2) / slots);
}

void Warp::add(Phase phase, std::uint32_t times, std::uint32_t active, std::uint32_t live) {
    const std::uint64_t weight = instructions(phase);
    counts_.issued += weight * times;
    counts_.active += weight * active;
    counts_.live += weight * times * live;
}

void with_warp(const TraceScene& scene, Query query, const std::function<void(Warp&)>& body) {
    with_query(query, [&]<Query kQuery>() {
        WarpOfWalks<kQuery> warp(scene);
        body(warp);
    });
}

}  // namespace voxstage
