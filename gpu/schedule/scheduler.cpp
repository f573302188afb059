#include "gpu/schedule/scheduler.hpp"

#include "gpu/gpu_backend.hpp"
#include "svo/render/frame.hpp"

namespace voxstage {
namespace {

bool wants_lanes(const FrameProfile* profile) {
    return profile != nullptr && profile->count_lanes;
}

/// Keeps the WaveRun for as long as its task.
Task run_wave(WaveRun wave, const Scheduler::WaveBody& body) {
    co_await body(wave);
}

}  // namespace

Scheduler::Scheduler() {
    for (int slot = 0; slot < kMaxInFlight; ++slot) streams_[slot] = cuda::make_stream(slot);
}

void Scheduler::configure(const Engine& engine) {
    check_engine(engine);
    settle();
    call_.engine = engine;
    call_.launcher.set_block_size(engine.block_size);
}

void Scheduler::run_samples(const SampleJob& job, FrameProfile* profile, const WaveBody& body) {
    settle();
    const Stage first{StageKind::camera};
    const Schedule usual = job.shading == Shading::path ? Schedule::host : Schedule::mega;
    const std::uint64_t items = std::uint64_t{job.pixel_count()} << job.sample_bits;
    Schedule schedule =
        choose({first, static_cast<int>(job.shading), job.sample_bits, items, usual}, profile);
    if (schedule == Schedule::mega && is_heat_map(job.shading)) schedule = Schedule::single;
    call_.plans.begin(schedule, is_heat_map(job.shading) ? Traffic::batch : Traffic::frame);

    const bool in_stages = schedule != Schedule::mega;
    const std::size_t bytes = wave_film_bytes_per_item(job) + (in_stages ? scratch_bytes_per_item(job) : 0);
    call_.sample_bits = job.sample_bits;
    if (const decltype(free_beside_) now(job.scene.tree.masks, job.pixel_count()); now != free_beside_) {
        free_bytes_ = free_gpu_memory(cuda::current_device());
        free_beside_ = now;
    }
    call_.waves = cut_image({call_.launcher.device_size().resident_warps, free_bytes_}, call_.engine,
                            job.pixel_count(), job.sample_bits, bytes + WaveSlot::kBytesPerItem);
    reserve(Scratch::bytes_for(call_.items_of(0), bytes));
    run(first, job.scene, profile, body);
}

void Scheduler::run_rays(const TraceScene& scene, Query query, std::uint32_t count, FrameProfile* profile,
                         const WaveBody& body) {
    settle();
    const Stage stage{StageKind::raycast};
    const DeviceSize device = call_.launcher.device_size();
    const Schedule schedule = choose({stage, static_cast<int>(query), 0, count, Schedule::host}, profile);
    call_.plans.begin(schedule, batch_traffic(device, count));

    const Planner& planner = *call_.plans.of(stage, query, call_.engine, count).planner;
    call_.sample_bits = 0;
    call_.waves = cut_batch(device, call_.engine, schedule, count, planner.expected_survivors(count));
    reserve(0);
    run(stage, scene, profile, body);
}

void Scheduler::run_film(FrameProfile* profile, const WaveBody& body) {
    settle();
    call_.plans.begin(Schedule::single, Traffic::frame);
    call_.sample_bits = 0;
    call_.waves = {.total = 1};
    reserve(0);
    run({StageKind::film}, {}, profile, body);
}

Schedule Scheduler::choose(const Workload& work, const FrameProfile* profile) {
    // A counted call among plain ones is a spot check. It must be typical, so `auto` tries nothing in it.
    const bool is_spot_check = !std::exchange(counted_lanes_, wants_lanes(profile)) && wants_lanes(profile);
    if (call_.engine.schedule != Schedule::automatic) return call_.engine.schedule;

    const Picker fresh{SchedulePicker(work.usual), work.items};
    Picker& known = pickers_.try_emplace({work.first.kind, work.kind, work.sample_bits}, fresh).first->second;
    if (work.items > known.items + known.items / 2 || work.items + work.items / 2 < known.items)
        known = fresh;
    if (is_spot_check) return known.picker.favourite();
    timed_for_ = &known.picker;
    timed_items_ = std::max<std::uint64_t>(work.items, 1);
    return known.picker.next();
}

void Scheduler::reserve(std::size_t scratch_bytes) {
    SchedulePicker* const timed_for = std::exchange(timed_for_, nullptr);  // Nothing is timed if this throws.
    const std::uint32_t items = call_.items_of(0);
    for (int index = 0; index < call_.waves.in_flight; ++index) {
        if (std::ssize(slots_) == index) slots_.push_back(std::make_unique<WaveSlot>());
        WaveSlot& slot = *slots_[index];
        slot.reserve(items);
        slot.scratch.reserve(scratch_bytes);
        if (slot.counters.is_half_used()) slot.counters.reset(main_stream());  // Here it needs no wait.
    }
    timed_for_ = timed_for;
}

void Scheduler::run(Stage first, const TraceScene& scene, FrameProfile* profile, const WaveBody& body) {
    const bool replays = wants_lanes(profile) && first.kind != StageKind::film;
    call_.is_replay = false;
    call_.statistics.begin(replays ? call_.waves.count() : 0);
    call_.timeline.begin(first, profile, main_stream());
    if (timed_for_ != nullptr) cuda::check(cudaEventRecord(started_.get(), main_stream()), "timing a call");
    launch_waves(scene, body);
    left_running_ = borrowed_ && profile == nullptr;
    if (left_running_ || timed_for_ != nullptr)
        cuda::check(cudaEventRecord(ended_.get(), main_stream()), "ending a call");
    if (left_running_) return;
    wait();
    end_call();
    if (!replays) return;

    const auto stopped = std::chrono::steady_clock::now();
    call_.is_replay = true;
    call_.statistics.begin_replay(main_stream());
    launch_waves(scene, body);
    call_.statistics.end_replay(*profile, main_stream());
    for (const auto& slot : slots_) slot->late_counts.clear();
    profile->start += std::chrono::steady_clock::now() - stopped;
}

void Scheduler::launch_waves(const TraceScene& scene, const WaveBody& body) {
    // One slot runs on the main stream. Our own has the highest priority, and a caller's mostly the lowest.
    const int slots = call_.waves.in_flight;
    const int main_slot = borrowed_ ? slots - 1 : 0;
    const auto stream_of = [&](int slot) { return slot == main_slot ? main_stream() : streams_[slot].get(); };
    const auto make_wait = [&](cudaStream_t waiter) {
        cuda::check(cudaStreamWaitEvent(waiter, meeting_.get()), "ordering the waves");
    };

    if (slots > 1) cuda::check(cudaEventRecord(meeting_.get(), main_stream()), "starting the waves");
    for (int slot = 0; slot < slots; ++slot) {
        if (slot != main_slot) make_wait(stream_of(slot));
    }
    try {
        run_waves(call_.waves, [&](std::uint32_t wave, int slot) {
            return run_wave(WaveRun(call_, wave, *slots_[slot], slot, stream_of(slot), scene), body);
        });
    } catch (...) {
        // Waves that were cut short leave bits in their masks. Freeing them also waits for their kernels.
        slots_.clear();
        timed_for_ = nullptr;
        throw;
    }
    for (int slot = 0; slot < slots; ++slot) {
        if (slot == main_slot) continue;
        cuda::check(cudaEventRecord(meeting_.get(), stream_of(slot)), "ending the waves");
        make_wait(main_stream());
    }
}

void Scheduler::wait() const {
    cuda::check(cudaStreamSynchronize(main_stream()), "running a frame");
}

bool Scheduler::is_running() const {
    return left_running_ && cudaEventQuery(ended_.get()) == cudaErrorNotReady;
}

void Scheduler::settle() {
    if (!std::exchange(left_running_, false)) return;
    cuda::check(cudaEventSynchronize(ended_.get()), "running a frame");
    end_call();
}

void Scheduler::end_call() {
    for (const auto& slot : slots_) slot->collect_late_counts(call_.timeline);
    call_.timeline.end();
    call_.plans.learn();
    if (timed_for_ == nullptr) return;
    float ms = 0;
    cuda::check(cudaEventElapsedTime(&ms, started_.get(), ended_.get()), "timing a call");
    std::exchange(timed_for_, nullptr)->observe(static_cast<double>(ms) / static_cast<double>(timed_items_));
}

}  // namespace voxstage
