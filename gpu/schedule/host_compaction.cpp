#include "cpu/staging/host_schedule.hpp"
#include "gpu/schedule/schedules.hpp"

namespace voxstage {
namespace {

/// The mask's round trip, with its four rows in the timeline.
class RoundTrip {
public:
    RoundTrip(Workshop& shop, Stage stage) : shop_(shop), stage_(stage) {}

    void download(const SlicePass& work) {
        cudaStream_t stream = shop_.stream(work.index);
        shop_.timeline.on_gpu(row(work, Step::download, work.rays, work.rays), stream,
                              [&] { shop_.mask.download(work.index, work.slice, stream); });
    }

    std::span<const std::uint32_t> poll(const SlicePass& work) {
        const auto mask = shop_.mask.poll(work.index, work.slice, shop_.stream(work.index));
        if (!mask.empty()) arrived_ms_ = shop_.timeline.now_ms();
        return mask;
    }

    void scatter(const SlicePass& work, const Compaction& compaction, std::uint32_t* list) {
        Timeline& timeline = shop_.timeline;
        const std::uint32_t survivors = compaction.survivors;
        timeline.on_cpu(row(work, Step::compact, work.rays, survivors), arrived_ms_);
        if (survivors == 0) return;
        // The offsets go up as the kernel's arguments, so the launch is the upload.
        const double upload_ms = timeline.now_ms();
        cudaStream_t stream = shop_.stream(work.index);
        timeline.on_gpu(row(work, Step::scatter, survivors, survivors), stream,
                        [&] { shop_.mask.scatter(work.slice, compaction, list, stream); });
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

    Workshop& shop_;
    Stage stage_;
    double arrived_ms_ = 0;
};

class CudaStaging final : public StagingDevice {
public:
    explicit CudaStaging(const BatchRun& run) : run_(run), trip_(run.shop, run.stage) {}

    void trace(const SlicePass& work, PassPlan how) override {
        const RayQueue queue{
            .first = work.slice.first, .list = work.pass > 0 ? list(work) : nullptr, .count = work.rays};
        traced_[work.index] = run_.launch(work.index, work.pass, how, queue, {.mask = run_.shop.mask.bits()});
    }

    void download(const SlicePass& work) override { trip_.download(work); }
    std::span<const std::uint32_t> poll(const SlicePass& work) override { return trip_.poll(work); }

    void scatter(const SlicePass& work, const Compaction& compaction) override {
        run_.shop.timeline.record(traced_[work.index]).rays_out = compaction.survivors;
        trip_.scatter(work, compaction, list(work));
    }

private:
    std::uint32_t* list(const SlicePass& work) const { return run_.shop.list(0, work.slice); }

    const BatchRun& run_;
    RoundTrip trip_;
    std::array<std::size_t, kMaxSlices> traced_{};
};

}  // namespace

Outcome trace_with_host_compaction(const BatchRun& run) {
    CudaStaging device(run);
    return run_host_schedule(device, run.plan, run.batch.count);
}

std::uint32_t compact_selection(Workshop& shop, Stage stage, std::uint32_t count, std::uint32_t* list) {
    const SlicePass work{.slice = {0, count}, .rays = count};
    RoundTrip trip(shop, stage);
    trip.download(work);
    std::span<const std::uint32_t> mask;
    while (mask.empty()) mask = trip.poll(work);
    Compaction compaction;
    compact(mask, compaction);
    trip.scatter(work, compaction, list);
    return compaction.survivors;
}

}  // namespace voxstage
