#include "cpu/compaction/host_schedule.hpp"

#include <optional>

namespace voxstage {

Outcome run_host_schedule(PassDevice& device, const Plan& plan, std::uint32_t batch_count) {
    std::array<std::optional<SlicePass>, kMaxSlices> awaited;
    int awaited_count = 0;
    const auto launch = [&](const SlicePass& work) {
        if (work.rays == 0) return;
        device.trace(work, plan.pass_of(work.index, work.pass, work.rays));
        if (work.pass + 1 == plan.passes_of(work.index)) return;
        device.download(work);
        awaited[work.index] = work;
        ++awaited_count;
    };

    for (int index = 0; index < plan.slice_count; ++index) {
        const Slice slice = plan.slice(index, batch_count);
        launch({.index = index, .pass = 0, .slice = slice, .rays = slice.count});
    }

    Outcome outcome;
    Compaction compaction;
    // A pass takes microseconds, so sleeping would cost more than the pass.
    for (int index = 0; awaited_count > 0; index = (index + 1) % plan.slice_count) {
        if (!awaited[index]) continue;
        const SlicePass done = *awaited[index];
        const std::span<const std::uint32_t> mask = device.poll(done);
        if (mask.empty()) continue;
        awaited[index].reset();
        --awaited_count;

        compact(mask, compaction);
        device.scatter(done, compaction);
        launch({.index = index, .pass = done.pass + 1, .slice = done.slice, .rays = compaction.survivors});

        outcome.survivors[done.pass] += compaction.survivors;
        if (done.pass == 0) outcome.warps_with_survivors += compaction.words_with_survivors;
    }
    return outcome;
}

}  // namespace voxstage
