#include "gpu/schedule/scheduler.hpp"

namespace voxstage {

void Scheduler::configure(const Engine& engine) {
    check_engine(engine);
    settle();
    engine_ = engine;
    resources_.launcher.set_block_size(engine.block_size);
}

void Scheduler::begin_frame(Stage first, FrameProfile* profile) {
    settle();
    if (!resources_.counters.has_room_for_a_batch())
        resources_.counters.reset(resources_.stream());  // Here it needs no wait.
    batches_.clear();
    late_counts_.clear();
    late_counts_collected_ = batches_replayed_ = 0;
    replayed_ = nullptr;
    if (first.kind != StageKind::film) {
        const bool counted_before = std::exchange(counts_lanes_, profile != nullptr && profile->count_lanes);
        is_spot_check_ = counts_lanes_ && !counted_before;
    }
    resources_.timeline.begin(first, profile, resources_.stream());
}

void Scheduler::trace(Stage stage, const TraceScene& scene, const GpuBatch& batch, RayStats* stats) {
    if (batch.count == 0) return;
    make_room_for_counters();
    if (replayed_ != nullptr) {
        const Batch& timed = batches_.at(batches_replayed_++);
        return run_counted({resources_, stage, WalkScene(scene), batch, timed.plan, &statistics_},
                           timed.schedule, stats);
    }

    Batch& planned = batches_.emplace_back(plan_batch(stage, batch));
    const BatchRun timed{resources_, stage, WalkScene(scene), batch, planned.plan, nullptr};
    const bool picked = engine_.schedule == Schedule::automatic;
    if (picked)
        cuda::check(cudaEventRecord(planned.memory->start.get(), resources_.stream()), "timing a stage");
    planned.outcome = run(timed, planned.schedule, late_counts_);
    planned.late_counts_end = late_counts_.size();
    if (picked)
        cuda::check(cudaEventRecord(planned.memory->end.get(), resources_.stream()), "timing a stage");

    if (stats == nullptr) return;
    // A heat map needs the counted kernels too. That is its shading, and is timed as one step.
    resources_.timeline.on_gpu(
        {.stage = stage, .step = Step::shade, .rays_in = batch.count, .rays_out = batch.count},
        resources_.stream(), [&] {
            const Timeline::Pause pause(resources_.timeline);
            run_counted(timed, planned.schedule, stats);
        });
}

Scheduler::Batch Scheduler::plan_batch(Stage stage, const GpuBatch& batch) {
    const std::uint32_t count = batch.count;
    // A stage has several batches in a large image, or behind glass. They differ, so each learns for itself.
    const auto ordinal = std::ranges::count(batches_, stage, &Batch::stage);
    const std::tuple key(stage.kind, stage.bounce, batch.query, ordinal);
    auto found = stages_.find(key);
    if (found == stages_.end()) {
        const Planner planner(resources_.launcher.resident_warps(), stage);
        found = stages_.emplace(key, StageMemory{{planner, planner}}).first;
    }
    StageMemory& memory = found->second;
    if (count > memory.picked_for + memory.picked_for / 2 || count + count / 2 < memory.picked_for) {
        memory.picker = {};
        memory.picked_for = count;
    }
    const Schedule picked = is_spot_check_ ? memory.picker.favourite() : memory.picker.next();
    const Schedule schedule = engine_.schedule == Schedule::automatic ? picked : engine_.schedule;
    return {stage, &memory, schedule,
            memory.planners[schedule == Schedule::device].plan(schedule, engine_, count), count};
}

Outcome Scheduler::run(const BatchRun& run, Schedule schedule, std::vector<LateCount>& late_counts) {
    Outcome outcome;
    resources_.fork(run.plan.slice_count);
    if (schedule == Schedule::host) {
        outcome = trace_with_host_compaction(run);
    } else {
        trace_with_device_compaction(run, late_counts);
    }
    resources_.join(run.plan.slice_count);
    return outcome;
}

void Scheduler::run_counted(BatchRun counted, Schedule schedule, RayStats* stats) {
    counted.statistics = &statistics_;
    statistics_.begin_batch(counted.stage, counted.batch.count, stats, resources_.stream());
    std::vector<LateCount> already_known;
    run(counted, schedule, already_known);
    statistics_.end_batch(replayed_, resources_.stream());
}

Counters::Counter Scheduler::take_counter() {
    make_room_for_counters();
    return resources_.counters.take();
}

void Scheduler::make_room_for_counters() {
    if (resources_.counters.has_room_for_a_batch()) return;
    wait();
    collect_late_counts();
    resources_.counters.reset(resources_.stream());
}

void Scheduler::collect_late_counts() {
    for (Batch& batch : batches_) {
        for (; late_counts_collected_ < batch.late_counts_end; ++late_counts_collected_) {
            const LateCount& late = late_counts_[late_counts_collected_];
            batch.outcome.survivors[late.pass] += late.report->rays;
            if (late.pass == 0) batch.outcome.warps_with_survivors += late.report->warps;
            resources_.timeline.record(late.from).rays_out = resources_.timeline.record(late.to).rays_in =
                late.report->rays;
        }
    }
}

void Scheduler::wait() {
    cuda::check(cudaStreamSynchronize(resources_.stream()), "running a frame");
}

void Scheduler::leave_running() {
    cuda::check(cudaEventRecord(frame_end_.get(), resources_.stream()), "launching a frame");
    left_running_ = true;
}

bool Scheduler::is_running() const {
    return left_running_ && cudaEventQuery(frame_end_.get()) == cudaErrorNotReady;
}

void Scheduler::settle() {
    if (!std::exchange(left_running_, false)) return;
    cuda::check(cudaEventSynchronize(frame_end_.get()), "running a frame");
    end_frame();
}

void Scheduler::end_frame() {
    collect_late_counts();
    resources_.timeline.end();
    for (const Batch& batch : batches_) {
        StageMemory& memory = *batch.memory;
        memory.planners[batch.schedule == Schedule::device].observe(batch.plan, batch.count, batch.outcome);
        if (engine_.schedule != Schedule::automatic || is_spot_check_) continue;
        float ms = 0;
        cuda::check(cudaEventElapsedTime(&ms, memory.start.get(), memory.end.get()), "timing a stage");
        memory.picker.observe(static_cast<double>(ms) / batch.count);
    }
}

}  // namespace voxstage
