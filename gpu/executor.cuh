#pragma once

#include "gpu/kernels/warp.cuh"
#include "gpu/schedule/tracer.hpp"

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
    explicit GpuExecutor(Tracer& tracer) : tracer_(tracer), shop_(tracer.shop()) {}

    template <class Work>
    void for_each(Stage stage, Step step, std::uint32_t count, const Work& work) {
        if (count > 0) launch({.stage = stage, .step = step}, for_each_item<Work>, count, work, count);
    }

    template <class Keep>
    std::uint32_t select(Stage stage, std::uint32_t count, const Keep& keep, std::uint32_t* list) {
        if (count == 0) return 0;
        const bool on_host = tracer_.engine().schedule == Schedule::host;
        const Counters::Counter counter = on_host ? Counters::Counter{} : tracer_.take_counter();
        const Survivors kept =
            on_host ? Survivors{.mask = shop_.mask.bits()} : Survivors{.list = list, .count = counter.device};
        const std::size_t step =
            launch({.stage = stage, .step = Step::shade}, select_items<Keep>, count, keep, count, kept);
        const std::uint32_t total =
            on_host ? compact_selection(shop_, stage, count, list) : fetch(stage, counter);
        shop_.timeline.record(step).rays_out = total;
        return total;
    }

    void trace(Stage stage, const TraceScene& scene, const RayBatch& batch, RayStats* stats = nullptr) {
        tracer_.trace(stage, scene, batch, stats);
    }

private:
    template <class Kernel, class... Args>
    std::size_t launch(StepRecord step, Kernel kernel, std::uint32_t count, const Args&... args) {
        step.rays_in = step.rays_out = count;
        return shop_.timeline.on_gpu(step, shop_.stream(), [&] {
            kernel<<<divide_up(count, kStageBlockSize), kStageBlockSize, 0, shop_.stream()>>>(args...);
            cuda::check(cudaGetLastError(), "launching a shading stage");
        });
    }

    std::uint32_t fetch(Stage stage, Counters::Counter counter) {
        shop_.timeline.on_gpu({.stage = stage, .step = Step::download}, shop_.stream(), [&] {
            cuda::check(cudaMemcpyAsync(counter.report, counter.device, sizeof(ListCount),
                                        cudaMemcpyDeviceToHost, shop_.stream()),
                        "fetching a count");
        });
        tracer_.wait();
        return counter.report->rays;
    }

    Tracer& tracer_;
    Workshop& shop_;
};

}  // namespace voxstage
