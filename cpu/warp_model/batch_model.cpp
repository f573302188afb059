#include "cpu/warp_model/batch_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/compaction/host_schedule.hpp"
#include "cpu/warp_model/kernels.hpp"
#include "cpu/warp_model/warp.hpp"
#include "svo/schedule/planner.hpp"

namespace voxstage {
namespace {

std::uint32_t scaled(double count, double factor) {
    return static_cast<std::uint32_t>(std::min<double>(std::round(count * factor), kUnlimited));
}

struct Subject {
    const ModelledGpu& gpu;
    Stage stage;
    const TraceScene& scene;
    const RayBatch& batch;
    double weight;
};

/// Does at once whatever it is asked. The `device` schedule differs only in who compacts, which issues
/// nothing in a trace pass, and in launching each pass before its size is known.
class ModelDevice final : public PassDevice {
public:
    ModelDevice(const Subject& subject, Schedule schedule)
        : subject_(subject),
          knows_sizes_(schedule == Schedule::host),
          paused_(divide_up(subject.batch.count, kWarpSize)),
          result_{{}, std::vector<RayStats>(subject.batch.count)} {}

    void trace(const SlicePass& work, PassPlan how) override {
        std::ranges::fill(mask_of(work.slice), 0);
        LaneUse lanes = run_model_pass({.scene = subject_.scene,
                                        .batch = subject_.batch,
                                        .how = how,
                                        .number = static_cast<std::uint32_t>(work.pass),
                                        .warps = warps_for(work, how),
                                        .count = work.rays,
                                        .first = work.slice.first,
                                        .list = work.pass > 0 ? list_.data() : nullptr,
                                        .paused = paused_.data(),
                                        .stats = result_.stats.data()})
                            .use();
        lanes.issued *= subject_.weight;
        last_pass_[work.index] = result_.passes.size();
        result_.passes.push_back({.stage = subject_.stage,
                                  .where = Where::gpu,
                                  .pass = work.pass,
                                  .slice = work.index,
                                  .rays_in = scaled(work.rays, subject_.weight),
                                  .lanes = lanes});
    }

    void download(const SlicePass& /*work*/) override {}
    std::span<const std::uint32_t> poll(const SlicePass& work) override { return mask_of(work.slice); }

    /// The next pass follows at once, so all slices share one list.
    void scatter(const SlicePass& work, const Compaction& compaction) override {
        result_.passes[last_pass_[work.index]].rays_out = scaled(compaction.survivors, subject_.weight);
        list_.clear();
        std::uint32_t first = work.slice.first;
        for (const std::uint32_t word : mask_of(work.slice)) {
            for_each_lane(word, [&](std::uint32_t lane) { list_.push_back(first + lane); });
            first += kWarpSize;
        }
    }

    ModelledBatch take_result() { return std::move(result_); }

private:
    std::span<std::uint32_t> mask_of(Slice slice) {
        return std::span(paused_).subspan(slice.first / kWarpSize, divide_up(slice.count, kWarpSize));
    }

    std::uint32_t warps_for(const SlicePass& work, PassPlan how) const {
        const std::uint32_t filled = divide_up(work.rays, kWarpSize);
        if (how.kind == PassKind::plain) return filled;
        const std::uint32_t resident =
            scaled(subject_.gpu.resident_warps, how.quarters / (4 * subject_.weight));
        const std::uint32_t most_rays = knows_sizes_ ? work.rays : work.slice.count;
        return std::clamp(resident, 1U, how.kind == PassKind::teams ? most_rays : filled);
    }

    const Subject& subject_;
    bool knows_sizes_;
    std::vector<std::uint32_t> paused_;
    std::vector<std::uint32_t> list_;
    std::array<std::size_t, kMaxSlices> last_pass_{};
    ModelledBatch result_;
};

ModelledBatch run_plan(const Subject& subject, Schedule schedule, const Plan& plan) {
    ModelDevice device(subject, schedule);
    run_host_schedule(device, plan, subject.batch.count);
    return device.take_result();
}

/// The steps of the rays of some warps, spread evenly over the batch.
std::vector<RayStats> survey(const Subject& subject) {
    constexpr std::uint32_t kMostRays = 1 << 15;
    const std::uint32_t count = subject.batch.count;
    // Odd, so that it does not keep to the same columns of an image.
    const std::uint64_t stride = std::uint64_t{kWarpSize} * (divide_up(count, kMostRays) | 1);
    std::vector<Ray> rays;
    for (std::uint64_t first = 0; first < count; first += stride) {
        rays.insert(rays.end(), subject.batch.rays + first,
                    subject.batch.rays + std::min<std::uint64_t>(first + kWarpSize, count));
    }
    std::vector<WalkHit> hits(rays.size());
    const RayBatch batch{subject.batch.query, rays.data(), hits.data(),
                         static_cast<std::uint32_t>(rays.size())};
    return run_plan({subject.gpu, subject.stage, subject.scene, batch, 1}, Schedule::single, {}).stats;
}

/// What `plan` would show of a batch of `count` rays, going by its survey.
Outcome foresee(const Plan& plan, std::uint32_t count, const std::vector<RayStats>& surveyed) {
    const double weight = count / static_cast<double>(surveyed.size());
    const std::uint32_t staged = scaled(plan.staged_rays(count), 1 / weight);
    Outcome outcome;
    std::uint64_t budget = 0;
    for (int pass = 0; pass + 1 < plan.pass_count; ++pass) {
        budget += plan.passes[pass].budget;
        std::uint32_t survivors = 0;
        std::uint32_t warps = 0;
        std::uint32_t last_warp = kUnlimited;
        for (std::uint32_t ray = 0; ray < staged; ++ray) {
            if (surveyed[ray].steps <= budget) continue;
            ++survivors;
            if (std::exchange(last_warp, ray / kWarpSize) != ray / kWarpSize) ++warps;
        }
        outcome.survivors[pass] = scaled(survivors, weight);
        if (pass == 0) outcome.warps_with_survivors = scaled(warps, weight);
    }
    return outcome;
}

/// A GPU's planner learns from frame to frame. This one rehearses, so that a figure does not depend on what
/// was rendered before it.
Plan settled_plan(const Subject& subject, Schedule schedule, const std::vector<RayStats>& surveyed) {
    constexpr int kRehearsals = 10;
    const std::uint32_t count = scaled(subject.batch.count, subject.weight);
    Planner planner(subject.gpu.resident_warps, subject.stage);
    Plan plan = planner.plan(schedule, subject.gpu.engine, count);
    for (int i = 0; i < kRehearsals && plan.pass_count > 1; ++i) {
        planner.observe(plan, count, foresee(plan, count, surveyed));
        plan = planner.plan(schedule, subject.gpu.engine, count);
    }
    plan.most_rays_for_teams = scaled(plan.most_rays_for_teams, 1 / subject.weight);
    return plan;
}

}  // namespace

double ModelledBatch::issued() const {
    double sum = 0;
    for (const StepRecord& pass : passes) sum += pass.lanes.value_or(LaneUse{}).issued;
    return sum;
}

ModelledBatch model_batch(const ModelledGpu& gpu, Stage stage, const TraceScene& scene, const RayBatch& batch,
                          double weight) {
    if (batch.count == 0) return {};
    const Subject subject{gpu, stage, scene, batch, weight};
    const Schedule asked = gpu.engine.schedule;
    const bool has_budgets = asked != Schedule::single && asked != Schedule::refill;
    const std::vector<RayStats> surveyed = has_budgets ? survey(subject) : std::vector<RayStats>();
    const auto run = [&](Schedule schedule) {
        return run_plan(subject, schedule, settled_plan(subject, schedule, surveyed));
    };
    if (asked != Schedule::automatic) return run(asked);

    ModelledBatch best = run(Schedule::single);
    for (const Schedule schedule : {Schedule::host, Schedule::device, Schedule::refill}) {
        ModelledBatch other = run(schedule);
        if (other.issued() < best.issued()) best = std::move(other);
    }
    return best;
}

}  // namespace voxstage
