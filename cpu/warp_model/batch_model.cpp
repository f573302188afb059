#include "cpu/warp_model/batch_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/warp_model/kernels.hpp"
#include "cpu/warp_model/warp.hpp"

namespace voxstage {
namespace {

std::uint32_t scaled(double count, double factor) {
    return static_cast<std::uint32_t>(std::min<double>(std::round(count * factor), kUnlimited));
}

/// Runs plans on some rays. The `device` schedule differs from `host` only in who compacts, which issues
/// nothing in a trace pass, and in launching each pass before its size is known.
class BatchModel {
public:
    BatchModel(Schedule schedule, const TraceScene& scene, const TracedRays& rays, double weight,
               double resident_warps)
        : schedule_(schedule),
          scene_(scene),
          rays_(rays),
          weight_(weight),
          resident_warps_(resident_warps),
          paused_(divide_up<std::size_t>(rays.rays.size(), kWarpSize)),
          result_{{}, std::vector<WalkHit>(rays.rays.size()), std::vector<RayStats>(rays.rays.size())} {}

    void run_wave(int wave, Slice slice, const Plan& plan) {
        const RayBatch batch{rays_.query, rays_.rays.data(), result_.hits.data(),
                             static_cast<std::uint32_t>(rays_.rays.size())};
        const auto uncompacted = run_model_uncompacted(scene_, batch, slice, rays_.items.data(), plan);
        std::vector<std::uint32_t> list;
        std::uint32_t count = slice.count;
        for (int pass = 0; pass < plan.pass_count && count > 0; ++pass) {
            const PassPlan how = plan.pass(pass, scaled(count, weight_));
            const LaneCounts lanes = run_model_pass({.scene = scene_,
                                                     .batch = batch,
                                                     .how = how,
                                                     .number = static_cast<std::uint32_t>(pass),
                                                     .warps = warps_for(how, count, slice),
                                                     .count = count,
                                                     .first = slice.first,
                                                     .list = pass > 0 ? list.data() : nullptr,
                                                     .paused = paused_.data(),
                                                     .stats = result_.stats.data()});
            list = take_paused();
            const std::uint32_t rays_in = std::exchange(count, static_cast<std::uint32_t>(list.size()));
            result_.passes.push_back({.stage = rays_.stage,
                                      .where = Where::gpu,
                                      .pass = pass,
                                      .slice = wave % kMaxInFlight,
                                      .rays_in = scaled(rays_in, weight_),
                                      .rays_out = scaled(count, weight_),
                                      .lanes = weighted(lanes),
                                      .uncompacted_lanes = weighted(uncompacted[pass])});
        }
    }

    ModelledBatch take_result() { return std::move(result_); }

private:
    LaneUse weighted(const LaneCounts& counts) const {
        LaneUse lanes = counts.use();
        lanes.issued *= weight_;
        return lanes;
    }

    std::vector<std::uint32_t> take_paused() {
        std::vector<std::uint32_t> list;
        for (std::uint32_t first = 0; std::uint32_t& word : paused_) {
            for_each_lane(std::exchange(word, 0), [&](std::uint32_t lane) { list.push_back(first + lane); });
            first += kWarpSize;
        }
        return list;
    }

    std::uint32_t warps_for(PassPlan how, std::uint32_t rays, Slice slice) const {
        const std::uint32_t filled = divide_up(rays, kWarpSize);
        if (how.kind == PassKind::plain) return filled;
        const std::uint32_t resident = scaled(resident_warps_, how.quarters / (4 * weight_));
        const std::uint32_t most_rays = schedule_ == Schedule::host ? rays : slice.count;
        return std::clamp(resident, 1U, how.kind == PassKind::teams ? most_rays : filled);
    }

    Schedule schedule_;
    const TraceScene& scene_;
    const TracedRays& rays_;
    double weight_;
    double resident_warps_;
    std::vector<std::uint32_t> paused_;
    ModelledBatch result_;
};

/// The steps of the rays of some warps, spread evenly over the batch.
std::vector<RayStats> survey(const TraceScene& scene, const TracedRays& all) {
    constexpr std::size_t kMostRays = 1 << 15;
    const std::size_t count = all.rays.size();
    // Odd, so that it does not keep to the same columns of an image.
    const std::size_t stride = kWarpSize * (divide_up(count, kMostRays) | 1);
    std::vector<Ray> rays;
    for (std::size_t first = 0; first < count; first += stride)
        rays.insert(rays.end(), all.rays.data() + first,
                    all.rays.data() + std::min(first + kWarpSize, count));
    const Queue queue{nullptr, static_cast<std::uint32_t>(rays.size())};
    return model_batch({}, Schedule::single, scene, TracedRays::of(all.stage, all.query, queue, rays.data()))
        .stats;
}

/// What `plan` would show of `count` rays, going by a survey of which they are the first `share`.
Outcome foresee(const Plan& plan, std::uint32_t count, double share, const std::vector<RayStats>& surveyed) {
    const std::uint32_t taken = std::max(scaled(static_cast<double>(surveyed.size()), share), 1U);
    const double weight = static_cast<double>(count) / taken;
    Outcome outcome{.rays = count};
    std::uint64_t budget = 0;
    for (int pass = 0; pass + 1 < plan.pass_count; ++pass) {
        budget += plan.passes[pass].budget;
        std::uint32_t survivors = 0;
        std::uint32_t warps = 0;
        std::uint32_t last_warp = kUnlimited;
        for (std::uint32_t ray = 0; ray < taken; ++ray) {
            if (surveyed[ray].steps <= budget) continue;
            ++survivors;
            if (std::exchange(last_warp, ray / kWarpSize) != ray / kWarpSize) ++warps;
        }
        outcome.survivors[pass] = scaled(survivors, weight);
        if (pass == 0) outcome.warps_with_survivors = scaled(warps, weight);
    }
    return outcome;
}

}  // namespace

TracedRays TracedRays::of(Stage stage, Query query, Queue queue, const Ray* rays) {
    TracedRays traced{stage, query, {rays, rays + queue.count}, std::vector<std::uint32_t>(queue.count)};
    for (std::uint32_t slot = 0; slot < queue.count; ++slot) traced.items[slot] = queue.item(slot);
    return traced;
}

ModelledBatch model_batch(const ModelledGpu& gpu, Schedule schedule, const TraceScene& scene,
                          const TracedRays& rays, double weight, std::uint32_t frame_waves, Traffic traffic) {
    const auto given = static_cast<std::uint32_t>(rays.rays.size());
    if (given == 0) return {};
    const std::uint32_t count = scaled(given, weight);
    const bool is_batch = rays.stage.kind == StageKind::raycast;
    Planner planner(gpu.size, rays.stage, schedule, is_batch ? batch_traffic(gpu.size, count) : traffic);
    const auto cut = [&] {
        return is_batch ? cut_batch(gpu.size, gpu.engine, schedule, count, planner.expected_survivors(count))
                        : Waves{count, count};
    };

    // A GPU's planner learns from call to call. This one rehearses, so that a figure does not depend on what
    // was rendered before it.
    constexpr int kRehearsals = 10;
    Plan plan = planner.plan(gpu.engine, count);
    const std::vector<RayStats> surveyed =
        plan.pass_count > 1 ? survey(scene, rays) : std::vector<RayStats>();
    for (int i = 0; i < kRehearsals && plan.pass_count > 1; ++i) {
        const Waves waves = cut();
        const std::uint32_t budgeted = waves.has_cover ? waves.slice(waves.count() - 1).first : count;
        planner.observe(plan, foresee(plan, budgeted, static_cast<double>(budgeted) / count, surveyed));
        plan = planner.plan(gpu.engine, count);
    }

    BatchModel model(schedule, scene, rays, weight,
                     static_cast<double>(gpu.size.resident_warps) * frame_waves);
    const Waves waves = cut();
    const auto start_of = [&](std::uint32_t wave) {
        return wave == waves.count() ? given
                                     : scaled(waves.slice(wave).first, 1 / weight) / kWarpSize * kWarpSize;
    };
    for (std::uint32_t wave = 0; wave < waves.count(); ++wave) {
        model.run_wave(static_cast<int>(wave), {start_of(wave), start_of(wave + 1) - start_of(wave)},
                       waves.adapt(plan, wave, count / frame_waves));
    }
    return model.take_result();
}

}  // namespace voxstage
