#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "gpu/schedule/schedules.hpp"
#include "svo/schedule/planner.hpp"
#include "svo/schedule/schedule_picker.hpp"

namespace voxstage {

/// Takes each batch of a frame through the engine's schedule, and learns from it for the next frame.
class Scheduler {
public:
    ~Scheduler() { cudaEventSynchronize(frame_end_.get()); }

    void configure(const Engine& engine);
    PassResources& resources() { return resources_; }
    const Engine& engine() const { return engine_; }

    /// Runs `work(false)`, which calls trace(), and waits for it. If the profile asks for lanes, `work(true)`
    /// then replays the same batches through the same plans with the counted kernels, while the clock stands.
    /// On a caller's stream and without a profile, the wait is left to settle().
    template <class Work>
    void run_frame(Stage first, FrameProfile* profile, Work&& work) {
        begin_frame(first, profile);
        work(false);
        if (resources_.is_borrowing() && profile == nullptr) return leave_running();
        wait();
        end_frame();
        if (profile == nullptr || !profile->count_lanes || batches_.empty()) return;
        const auto stopped = std::chrono::steady_clock::now();
        replayed_ = profile;
        work(true);
        wait();
        profile->start += std::chrono::steady_clock::now() - stopped;
    }

    /// Returns before the hits are written; later work on the main stream sees them. `stats` may be null.
    void trace(Stage stage, const TraceScene& scene, const GpuBatch& batch, RayStats* stats);

    /// A zeroed counter, good until the next call of this or of trace().
    Counters::Counter take_counter();

    void wait();

    /// Waits for a frame that was left running, if there is one, and learns from it.
    void settle();
    bool is_running() const;

private:
    struct StageMemory {
        /// For `host` and for `device`, which lose different times to a pass.
        std::array<Planner, 2> planners;
        SchedulePicker picker{};
        std::uint32_t picked_for = 0;  // The size of batch that its timings began with.
        cuda::Event start = cuda::make_event();
        cuda::Event end = cuda::make_event();
    };

    struct Batch {
        Stage stage;
        StageMemory* memory;
        Schedule schedule;
        Plan plan;
        std::uint32_t count;
        Outcome outcome{};
        std::size_t late_counts_end = 0;
    };

    void begin_frame(Stage first, FrameProfile* profile);
    void leave_running();
    void end_frame();
    void make_room_for_counters();
    void collect_late_counts();
    Batch plan_batch(Stage stage, const GpuBatch& batch);
    Outcome run(const BatchRun& run, Schedule schedule, std::vector<LateCount>& late_counts);
    void run_counted(BatchRun run, Schedule schedule, RayStats* stats);

    PassResources resources_;
    LaneStatistics statistics_;
    Engine engine_;
    std::map<std::tuple<StageKind, std::uint8_t, Query, std::ptrdiff_t>, StageMemory> stages_;
    std::vector<Batch> batches_;  // Of this frame.
    std::vector<LateCount> late_counts_;
    std::size_t late_counts_collected_ = 0;
    bool counts_lanes_ = false;
    /// A counted frame among plain ones. It must be typical, so `auto` tries nothing.
    bool is_spot_check_ = false;
    bool left_running_ = false;
    cuda::Event frame_end_ = cuda::make_event(cudaEventDisableTiming);
    FrameProfile* replayed_ = nullptr;
    std::size_t batches_replayed_ = 0;
};

}  // namespace voxstage
