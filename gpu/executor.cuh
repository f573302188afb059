#pragma once

#include "gpu/schedule/scheduler.hpp"
#include "gpu/trace/warp.cuh"

namespace voxstage {

inline constexpr std::uint32_t kStageBlockSize = 128;

template <class Work>
__global__ void __launch_bounds__(kStageBlockSize)
    for_each_item(const __grid_constant__ Work work, std::uint32_t count) {
    if (thread_index() < count) work(thread_index());
}

template <class Keep>
__global__ void __launch_bounds__(kStageBlockSize)
    select_items(const __grid_constant__ Keep keep, std::uint32_t count, Survivors kept) {
    add_survivor(kept, thread_index() < count && keep(thread_index()), thread_index());
}

/// Runs the stages of svo/render/frame.hpp, each as a kernel over the whole batch.
class GpuExecutor {
public:
    explicit GpuExecutor(Scheduler& scheduler) : scheduler_(scheduler), resources_(scheduler.resources()) {}

    template <class Work>
    void for_each(Stage stage, Step step, std::uint32_t count, const Work& work) {
        if (count > 0) launch({.stage = stage, .step = step}, for_each_item<Work>, count, work, count);
    }

    template <class Keep>
    std::uint32_t select(Stage stage, std::uint32_t count, const Keep& keep, std::uint32_t* list) {
        if (count == 0) return 0;
        const bool on_host = scheduler_.engine().schedule == Schedule::host;
        const Counters::Counter counter = on_host ? Counters::Counter{} : scheduler_.take_counter();
        const Survivors kept = on_host ? Survivors{.mask = resources_.mask.bits()}
                                       : Survivors{.list = list, .count = counter.device};
        const std::size_t step =
            launch({.stage = stage, .step = Step::shade}, select_items<Keep>, count, keep, count, kept);
        const std::uint32_t total =
            on_host ? compact_selection(resources_, stage, count, list) : fetch(stage, counter);
        resources_.timeline.record(step).rays_out = total;
        return total;
    }

    void trace(Stage stage, const TraceScene& scene, const RayBatch& batch, RayStats* stats = nullptr) {
        scheduler_.trace(stage, scene, {batch.query, batch.rays, batch.count, batch.hits}, stats);
    }

private:
    template <class Kernel, class... Args>
    std::size_t launch(StepRecord step, Kernel kernel, std::uint32_t count, const Args&... args) {
        step.rays_in = step.rays_out = count;
        return resources_.timeline.on_gpu(step, resources_.stream(), [&] {
            kernel<<<divide_up(count, kStageBlockSize), kStageBlockSize, 0, resources_.stream()>>>(args...);
            cuda::check(cudaGetLastError(), "launching a shading stage");
        });
    }

    std::uint32_t fetch(Stage stage, Counters::Counter counter) {
        resources_.timeline.on_gpu({.stage = stage, .step = Step::download}, resources_.stream(), [&] {
            cuda::check(cudaMemcpyAsync(counter.report, counter.device, sizeof(ListCount),
                                        cudaMemcpyDeviceToHost, resources_.stream()),
                        "fetching a count");
        });
        scheduler_.wait();
        return counter.report->rays;
    }

    Scheduler& scheduler_;
    PassResources& resources_;
};

}  // namespace voxstage
