#pragma once

#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "svo/schedule/lanes.hpp"

namespace voxstage {

/// A set of a warp's lanes, a bit for each.
using Lanes = std::uint32_t;

template <class T>
using PerLane = std::array<T, kWarpSize>;

constexpr Lanes lane_bit(std::uint32_t lane) {
    return 1U << lane;
}

template <class Body>
void for_each_lane(Lanes lanes, const Body& body) {
    for (; lanes != 0; lanes &= lanes - 1) body(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

/// Those of `lanes` for which `holds(lane)`.
template <class Predicate>
Lanes ballot(Lanes lanes, const Predicate& holds) {
    Lanes result = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) { result |= holds(lane) ? lane_bit(lane) : 0; });
    return result;
}

/// 32 real walks in lockstep, counted as gpu/profile/lane_counter.cuh counts them. A phase is issued once for
/// all the lanes that enter it, and the lanes meet again at the end of each call.
class Warp {
public:
    static constexpr Lanes kAll = ~0U;

    Warp() = default;
    Warp(const Warp&) = delete;
    Warp& operator=(const Warp&) = delete;
    virtual ~Warp() = default;

    // As in Walk. Each returns the lanes that go on.
    virtual Lanes start(Lanes lanes, const Ray* rays, const PerLane<std::uint32_t>& index) = 0;
    virtual Lanes resume(Lanes lanes, const PerLane<float>& t) = 0;
    virtual Lanes step(Lanes lanes) = 0;

    virtual float t(std::uint32_t lane) const = 0;
    virtual float t_end(std::uint32_t lane) const = 0;
    virtual WalkHit result(std::uint32_t lane) const = 0;

    /// Starts the counts afresh, as another warp.
    void launch();
    /// Issues a phase that is not part of the walk.
    void issue(Phase phase, Lanes lanes);
    /// The other lanes keep the rays they have, and wait while these take up new ones.
    void begin_rays(Lanes lanes);

    LaneCounts take_counts() { return std::exchange(counts_, {}); }
    /// Since the lane began its ray. The efficiency is in 255ths.
    std::uint32_t steps(std::uint32_t lane) const { return steps_[lane]; }
    std::uint32_t efficiency(std::uint32_t lane) const;

protected:
    /// `active` is summed over the `times` that the phase is issued, while `live` lanes have a ray.
    void add(Phase phase, std::uint32_t times, std::uint32_t active, std::uint32_t live);

    PerLane<std::uint32_t> steps_{};
    std::uint32_t parked_ = 0;

private:
    LaneCounts counts_;
    PerLane<LaneCounts> at_begin_{};
};

/// Lends `body` a warp whose lanes look for `query`.
void with_warp(const TraceScene& scene, Query query, const std::function<void(Warp&)>& body);

}  // namespace voxstage
