#include "cpu/compaction/host_schedule.hpp"
#include "gpu/schedule/schedules.hpp"

namespace voxstage {
namespace {

/// The mask's round trip, with its four rows in the timeline.
class RoundTrip {
public:
    RoundTrip(PassResources& resources, Stage stage) : resources_(resources), stage_(stage) {}

    void download(const SlicePass& work) {
        cudaStream_t stream = resources_.stream(work.index);
        resources_.timeline.on_gpu(row(work, Step::download, work.rays, work.rays), stream,
                                   [&] { resources_.mask.download(work.index, work.slice, stream); });
    }

    std::span<const std::uint32_t> poll(const SlicePass& work) {
        const auto mask = resources_.mask.poll(work.index, work.slice, resources_.stream(work.index));
        if (!mask.empty()) arrived_ms_ = resources_.timeline.now_ms();
        return mask;
    }

    void scatter(const SlicePass& work, const Compaction& compaction, std::uint32_t* list) {
        Timeline& timeline = resources_.timeline;
        const std::uint32_t survivors = compaction.survivors;
        timeline.on_cpu(row(work, Step::compact, work.rays, survivors), arrived_ms_);
        if (survivors == 0) return;
        // The offsets go up as the kernel's arguments, so the launch is the upload.
        const double upload_ms = timeline.now_ms();
        cudaStream_t stream = resources_.stream(work.index);
        timeline.on_gpu(row(work, Step::scatter, survivors, survivors), stream,
                        [&] { resources_.mask.scatter(work.slice, compaction, list, stream); });
        timeline.on_cpu(row(work, Step::upload, survivors, survivors), upload_ms);
    }

private:
    StepRecord row(const SlicePass& work, Step step, std::uint32_t rays_in, std::uint32_t rays_out) const {
        return {.stage = stage_,
                .step = step,
                .pass = work.pass,
                .slice = work.index,
                .rays_in = rays_in,
                .rays_out = rays_out};
    }

    PassResources& resources_;
    Stage stage_;
    double arrived_ms_ = 0;
};

class CudaPasses final : public PassDevice {
public:
    explicit CudaPasses(const BatchRun& run) : run_(run), trip_(run.resources, run.stage) {}

    void trace(const SlicePass& work, PassPlan how) override {
        const RayQueue queue{
            .first = work.slice.first, .list = work.pass > 0 ? list(work) : nullptr, .count = work.rays};
        traced_[work.index] =
            run_.launch(work.index, work.pass, how, queue, {.mask = run_.resources.mask.bits()});
    }

    void download(const SlicePass& work) override { trip_.download(work); }
    std::span<const std::uint32_t> poll(const SlicePass& work) override { return trip_.poll(work); }

    void scatter(const SlicePass& work, const Compaction& compaction) override {
        run_.resources.timeline.record(traced_[work.index]).rays_out = compaction.survivors;
        trip_.scatter(work, compaction, list(work));
    }

private:
    std::uint32_t* list(const SlicePass& work) const { return run_.resources.list(0, work.slice); }

    const BatchRun& run_;
    RoundTrip trip_;
    std::array<std::size_t, kMaxSlices> traced_{};
};

}  // namespace

Outcome trace_with_host_compaction(const BatchRun& run) {
    CudaPasses device(run);
    return run_host_schedule(device, run.plan, run.batch.count);
}

std::uint32_t compact_selection(PassResources& resources, Stage stage, std::uint32_t count,
                                std::uint32_t* list) {
    const SlicePass work{.slice = {0, count}, .rays = count};
    RoundTrip trip(resources, stage);
    trip.download(work);
    std::span<const std::uint32_t> mask;
    while (mask.empty()) mask = trip.poll(work);
    Compaction compaction;
    compact(mask, compaction);
    trip.scatter(work, compaction, list);
    return compaction.survivors;
}

}  // namespace voxstage
