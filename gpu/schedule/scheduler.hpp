#pragma once

#include <optional>

#include "gpu/schedule/wave_run.hpp"
#include "svo/schedule/schedule_picker.hpp"

namespace voxstage {

struct SampleJob;

/// Takes a call through the engine's schedule: cuts it into waves, keeps them in flight, and learns from them
/// for the next call.
class Scheduler {
public:
    /// All the stages of one wave. The WaveRun outlives the task.
    using WaveBody = std::function<Task(WaveRun&)>;

    Scheduler();
    ~Scheduler() { cudaEventSynchronize(ended_.get()); }

    void configure(const Engine& engine);

    /// Each waits for its work. If the profile asks for lanes, the same waves then go through the same plans
    /// again with the counted kernels, while its clock stands still. On a caller's stream and without a
    /// profile, the wait is left to the next call.
    void run_samples(const SampleJob& job, FrameProfile* profile, const WaveBody& body);
    void run_rays(const TraceScene& scene, Query query, std::uint32_t count, FrameProfile* profile,
                  const WaveBody& body);
    /// One wave that traces nothing.
    void run_film(FrameProfile* profile, const WaveBody& body);

    /// Makes a caller's stream the main one, or with none our own.
    void borrow(std::optional<cudaStream_t> stream) { borrowed_ = stream; }
    /// Every call starts and ends on this one.
    cudaStream_t main_stream() const { return borrowed_.value_or(streams_.front().get()); }
    void wait() const;

    /// Waits for a call that was left running, if there is one, and learns from it.
    void settle();
    bool is_running() const;

private:
    /// Calls of one kind and about one size, whose times `auto` can compare.
    struct Workload {
        Stage first;
        int kind;  // The shading or the query.
        std::uint32_t sample_bits;
        std::uint64_t items;
        Schedule usual;
    };

    struct Picker {
        SchedulePicker picker;
        std::uint64_t items;  // That its timings began with.
    };

    Schedule choose(const Workload& work, const FrameProfile* profile);
    void reserve(std::size_t scratch_bytes);
    void run(Stage first, const TraceScene& scene, FrameProfile* profile, const WaveBody& body);
    void launch_waves(const TraceScene& scene, const WaveBody& body);
    void end_call();

    Call call_;
    std::vector<std::unique_ptr<WaveSlot>> slots_;
    std::array<cuda::Stream, kMaxInFlight>
        streams_;  // Of falling priority, so that a lone batch's waves end in turn.
    std::optional<cudaStream_t> borrowed_;
    std::uint64_t free_bytes_ = 0;
    std::pair<const void*, std::uint32_t>
        free_beside_{};  // The tree and the film's size when that was asked.
    cuda::Event meeting_ = cuda::make_event(cudaEventDisableTiming);

    std::map<std::tuple<StageKind, int, std::uint32_t>, Picker> pickers_;
    SchedulePicker* timed_for_ = nullptr;  // Wants this call's time,
    std::uint64_t timed_items_ = 0;        // for so many items.
    bool counted_lanes_ = false;           // In the call before.
    cuda::Event started_ = cuda::make_event();
    cuda::Event ended_ = cuda::make_event();
    bool left_running_ = false;
};

}  // namespace voxstage
