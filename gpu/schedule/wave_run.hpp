#pragma once

#include "gpu/profile/lane_statistics.hpp"
#include "gpu/schedule/wave_slot.hpp"
#include "gpu/trace/launcher.hpp"
#include "svo/schedule/call_plans.hpp"

namespace voxstage {

/// What the waves of a call share.
struct Call {
    Engine engine;
    Launcher launcher;
    CallPlans plans{launcher.device_size()};
    Timeline timeline;
    LaneStatistics statistics;
    Waves waves;
    std::uint32_t sample_bits = 0;  // As in SampleJob.
    /// The call is running a second time, to count its lanes.
    bool is_replay = false;

    std::uint32_t items_of(std::uint32_t wave) const { return waves.slice(wave).count << sample_bits; }
};

/// A stage's rays, with the type of their work left behind.
struct StageRays {
    Stage stage;
    Query query;
    Queue queue;
    TraceKernels kernels;
    const void* work;  // Must outlive the task.
    Kept* kept = nullptr;
};

/// One wave on its stream. Nothing here waits: where the CPU needs an answer from the GPU, the task yields.
class WaveRun {
public:
    WaveRun(Call& call, std::uint32_t wave, WaveSlot& slot, int slot_index, cudaStream_t stream,
            const TraceScene& scene)
        : call_(call), wave_(wave), slot_(slot), slot_index_(slot_index), stream_(stream), scene_(scene) {}

    Slice slice() const { return call_.waves.slice(wave_); }
    Schedule schedule() const { return call_.plans.schedule(); }
    bool is_replay() const { return call_.is_replay; }
    WaveSlot& slot() const { return slot_; }

    /// One of the slot's arrays that few plans need. The first use of it waits for the device.
    template <class T>
    T* array(cuda::Buffer<T> WaveSlot::* member) const {
        (slot_.*member).reserve(call_.items_of(0));
        return (slot_.*member).data();
    }

    /// Whether `rays.kernels` has every pass that the stage's plan asks for.
    bool can_trace(const StageRays& rays) const { return rays.kernels.can_run(plan_for(rays)); }

    /// Traces the rays in the passes of the stage's plan, compacting between them, and fills `rays.kept`.
    /// With `stats`, the kernels must be the counted ones.
    Task trace(StageRays rays, RayStats* stats = nullptr);

    /// Traces the rays of `work` with the counted kernels. In a replay, the counts go to the profile.
    Task count(Stage stage, Query query, Queue queue, StoreHits work, RayStats* stats);

    /// Hands stored hits to their work, and fills `kept`.
    Task deliver(Stage stage, Queue queue, Kernel kernel, const void* work, const WalkHit* hits, Kept* kept);

    void for_each(Stage stage, Step step, std::uint32_t count, Kernel kernel, const void* work);

    /// A kernel of svo/render/whole_sample.hpp.
    void trace_whole(Stage stage, Queue queue, Kernel kernel, Kernel timed, const void* work);

private:
    CallPlans::Entry& planned(const StageRays& rays) const;
    Plan plan_for(const StageRays& rays) const {
        return call_.waves.adapt(planned(rays).plan, wave_, rays.queue.count);
    }
    bool compacts_on_cpu() const { return schedule() == Schedule::host; }
    StepRecord row(Stage stage, Step step, int pass, std::uint64_t rays_in, std::uint64_t rays_out) const;

    PassArgs begin_stage(Queue queue, const Kept* kept);
    std::size_t launch_pass(Stage stage, int pass, PassPlan how, Kernel kernel, Kernel timed, PassArgs args,
                            const void* work);
    Task download(Stage stage, int pass, std::uint32_t rays, const void* words, std::uint32_t count);
    Compaction compact_mask(Stage stage, int pass, std::uint32_t first_word, std::uint32_t* mask, Queue from,
                            std::uint32_t* list);
    Task collect(Stage stage, int pass, PassArgs args, Kept& kept);

    Call& call_;
    std::uint32_t wave_;
    WaveSlot& slot_;
    int slot_index_;
    cudaStream_t stream_;
    WalkScene scene_;
};

}  // namespace voxstage
