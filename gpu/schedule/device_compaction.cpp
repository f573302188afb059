#include "gpu/schedule/schedules.hpp"

namespace voxstage {

std::size_t BatchRun::launch(int slice, int pass, PassPlan how, const RayQueue& queue,
                             const Survivors& survivors) const {
    const PassArgs args{.scene = scene,
                        .batch = batch,
                        .paused_t = resources.paused_t.data(),
                        .queue = queue,
                        .budget = how.budget,
                        .survivors = survivors,
                        .next_ray = how.kind == PassKind::refill ? resources.counters.take().device : nullptr,
                        .counting = statistics != nullptr ? statistics->count_pass(slice, pass) : Counting{}};
    return resources.timeline.on_gpu({.stage = stage, .pass = pass, .slice = slice, .rays_in = queue.count},
                                     resources.stream(slice),
                                     [&] { resources.launcher.launch(how, args, resources.stream(slice)); });
}

void trace_with_device_compaction(const BatchRun& run, std::vector<LateCount>& late_counts) {
    for (int index = 0; index < run.plan.slice_count; ++index) {
        const Slice slice = run.plan.slice(index, run.batch.count);
        RayQueue queue{.first = slice.first, .count = slice.count};
        for (int pass = 0; pass < run.plan.passes_of(index) && slice.count > 0; ++pass) {
            const bool is_last = pass + 1 == run.plan.passes_of(index);
            const Counters::Counter counter = is_last ? Counters::Counter{} : run.resources.counters.take();
            std::uint32_t* list = run.resources.list(pass, slice);
            const std::size_t step = run.launch(index, pass, run.plan.pass_of(index, pass, queue.count),
                                                queue, {.list = list, .count = counter.device});
            if (pass > 0) late_counts.back().to = step;
            if (!is_last) late_counts.push_back({counter.report, pass, step, step});
            queue = {.list = list, .count = slice.count, .counted = counter.device, .report = counter.report};
        }
    }
}

}  // namespace voxstage
