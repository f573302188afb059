#include "gpu/schedule/wave_run.hpp"

namespace voxstage {

CallPlans::Entry& WaveRun::planned(const StageRays& rays) const {
    return call_.plans.of(rays.stage, rays.query, call_.engine, rays.queue.count);
}

StepRecord WaveRun::row(Stage stage, Step step, int pass, std::uint64_t rays_in,
                        std::uint64_t rays_out) const {
    return {.stage = stage,
            .step = step,
            .pass = pass,
            .slice = slot_index_,
            .rays_in = rays_in,
            .rays_out = rays_out};
}

Task WaveRun::trace(StageRays rays, RayStats* stats) {
    const Plan plan = plan_for(rays);
    const TraceKernels timed = stats != nullptr ? trace_kernels<StoreHits>(rays.query) : rays.kernels;
    Outcome& outcome = planned(rays).outcome;
    if (plan.pass_count > 1) outcome.rays += rays.queue.count;

    PassArgs args = begin_stage(rays.queue, rays.kept);
    args.counting.stats = stats;
    std::size_t traced = 0;
    int pass = 0;
    for (;; ++pass) {
        const bool is_last = pass + 1 == plan.pass_count;
        std::uint32_t* list = slot_.paused[pass % 2].data();
        const Counters::Pair counter =
            is_last || compacts_on_cpu() ? Counters::Pair{} : slot_.counters.take();
        args.paused = {compacts_on_cpu() ? slot_.paused_mask.data() : nullptr, list, counter.device};

        const PassPlan how = plan.pass(pass, args.pass.count);
        const std::size_t before = traced;
        traced = launch_pass(rays.stage, pass, how, rays.kernels.of(how, pass), timed.of(how, pass), args,
                             rays.work);
        if (args.counted != nullptr)
            slot_.late_counts.push_back({args.report, &outcome, pass - 1, before, traced});
        if (is_last) break;

        if (compacts_on_cpu()) {
            co_await download(rays.stage, pass, args.pass.count, args.paused.mask,
                              WaveSlot::mask_words(args.pass.count));
            const Compaction paused = compact_mask(rays.stage, pass, 0, args.paused.mask, args.pass, list);
            call_.timeline.record(traced).rays_out = paused.survivors;
            outcome.survivors[pass] += paused.survivors;
            if (pass == 0) outcome.warps_with_survivors += paused.words_with_survivors;
            if (paused.survivors == 0) break;
            args.pass = {list, paused.survivors};
        } else {
            // The next pass is launched for as many rays as there could be, and finds out how many there are.
            args.pass.list = list;
            args.counted = counter.device;
            args.report = counter.report;
        }
    }
    if (rays.kept != nullptr) co_await collect(rays.stage, pass, args, *rays.kept);
}

Task WaveRun::count(Stage stage, Query query, Queue queue, StoreHits work, RayStats* stats) {
    const std::uint32_t items = call_.items_of(wave_);
    cuda::check(cudaMemsetAsync(stats, 0, items * sizeof(RayStats), stream_), "clearing statistics");
    const StageRays rays{stage, query, queue, counted_kernels(query), &work};
    co_await trace(rays, stats);
    if (!is_replay()) co_return;

    call_.statistics.add_histogram(stage, queue, stats, stream_);
    const PassArgs args{.scene = scene_, .pass = {nullptr, items}, .counting = {.stats = stats}};
    const UncompactedRays same = call_.statistics.without_compaction(wave_, work.rays, plan_for(rays));
    call_.launcher.trace(uncompacted_kernel(query), uncompacted_kernel(query), {}, args, &same, stream_);
}

Task WaveRun::deliver(Stage stage, Queue queue, Kernel kernel, const void* work, const WalkHit* hits,
                      Kept* kept) {
    PassArgs args = begin_stage(queue, kept);
    args.hits = hits;
    const std::size_t shaded =
        call_.timeline.on_gpu(row(stage, Step::shade, 0, queue.count, 0), stream_,
                              [&] { Launcher::each(kernel, queue.count, &args, work, stream_); });
    if (kept == nullptr) co_return;
    co_await collect(stage, 0, args, *kept);
    call_.timeline.record(shaded).rays_out = kept->onward.count;
}

void WaveRun::for_each(Stage stage, Step step, std::uint32_t count, Kernel kernel, const void* work) {
    if (count == 0) return;
    call_.timeline.on_gpu(row(stage, step, 0, count, count), stream_,
                          [&] { Launcher::each(kernel, count, work, &count, stream_); });
}

void WaveRun::trace_whole(Stage stage, Queue queue, Kernel kernel, Kernel timed, const void* work) {
    launch_pass(stage, 0, {}, kernel, timed, begin_stage(queue, nullptr), work);
}

PassArgs WaveRun::begin_stage(Queue queue, const Kept* kept) {
    if (!slot_.counters.has_room_for_a_stage()) {
        cuda::check(cudaStreamSynchronize(stream_), "running a wave");
        slot_.collect_late_counts(call_.timeline);
        slot_.counters.reset(stream_);
    }
    PassArgs args{
        .scene = scene_, .stage = queue, .pass = {nullptr, queue.count}, .paused_t = slot_.paused_t.data()};
    if (kept == nullptr) return args;
    if (compacts_on_cpu()) {
        args.onward.mask = slot_.kept_masks.data();
        args.shadows.mask = args.onward.mask + WaveSlot::mask_words(queue.count);
    } else {
        ListCount* counts = slot_.counters.take().device;
        args.onward = {nullptr, kept->onward.list, counts};
        args.shadows = {nullptr, kept->shadows.list, counts + 1};
    }
    return args;
}

std::size_t WaveRun::launch_pass(Stage stage, int pass, PassPlan how, Kernel kernel, Kernel timed,
                                 PassArgs args, const void* work) {
    if (how.kind == PassKind::refill) args.next_ray = slot_.counters.take().device;
    args.counting.pass = pass;
    args.counting.lanes =
        is_replay() ? call_.statistics.count_next_pass(wave_, pass) : call_.statistics.unread();
    float occupancy = 0;
    const std::size_t traced = call_.timeline.on_gpu(
        row(stage, Step::trace, pass, args.pass.count, 0), stream_,
        [&] { occupancy = call_.launcher.trace(kernel, timed, how, args, work, stream_); });
    call_.timeline.record(traced).occupancy = occupancy;
    if (!is_replay()) call_.statistics.note_pass(wave_, traced);
    return traced;
}

Task WaveRun::download(Stage stage, int pass, std::uint32_t rays, const void* words, std::uint32_t count) {
    call_.timeline.on_gpu(row(stage, Step::download, pass, rays, rays), stream_,
                          [&] { slot_.mailbox.send(words, count, stream_); });
    while (!slot_.mailbox.has_arrived(stream_)) co_await kYield;
}

/// The copy of `mask` lies in the mailbox from `first_word` on.
Compaction WaveRun::compact_mask(Stage stage, int pass, std::uint32_t first_word, std::uint32_t* mask,
                                 Queue from, std::uint32_t* list) {
    Timeline& timeline = call_.timeline;
    const double arrived_ms = timeline.now_ms();
    Compaction compaction;
    compact({slot_.mailbox.words() + first_word, divide_up(from.count, kWarpSize)}, compaction);
    const std::uint32_t survivors = compaction.survivors;
    timeline.on_cpu(row(stage, Step::compact, pass, from.count, survivors), arrived_ms);
    if (survivors == 0) return compaction;

    // The offsets go up as the kernel's arguments, so the launch is the upload.
    const double upload_ms = timeline.now_ms();
    timeline.on_gpu(row(stage, Step::scatter, pass, survivors, survivors), stream_,
                    [&] { scatter_survivors(mask, from, compaction, list, stream_); });
    timeline.on_cpu(row(stage, Step::upload, pass, survivors, survivors), upload_ms);
    return compaction;
}

/// Makes the queues that a stage's kernels have sorted its items into.
Task WaveRun::collect(Stage stage, int pass, PassArgs args, Kept& kept) {
    const std::uint32_t rays = args.stage.count;
    if (!compacts_on_cpu()) {
        constexpr std::uint32_t kWordsPerCount = sizeof(ListCount) / sizeof(std::uint32_t);
        co_await download(stage, pass, rays, args.onward.count, 2 * kWordsPerCount);
        kept.onward.count = slot_.mailbox.words()[0];
        kept.shadows.count = slot_.mailbox.words()[kWordsPerCount];
        co_return;
    }
    const std::uint32_t words = WaveSlot::mask_words(rays);
    const bool has_shadows = kept.shadows.list != nullptr;
    co_await download(stage, pass, rays, args.onward.mask, has_shadows ? 2 * words : words);
    kept.onward.count =
        compact_mask(stage, pass, 0, args.onward.mask, args.stage, kept.onward.list).survivors;
    if (has_shadows)
        kept.shadows.count =
            compact_mask(stage, pass, words, args.shadows.mask, args.stage, kept.shadows.list).survivors;
}

}  // namespace voxstage
