#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <fstream>
#include <new>

#include <fmt/format.h>

#include "cpu/executors.hpp"
#include "svo/render/frame.hpp"
#include "svo/render/stages/answer.hpp"
#include "svo/schedule/plan.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

std::string processor_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "CPU";
}

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const SimdTarget& target) : target_(target) {}

    BackendInfo info() const override {
        const int threads = thread_count();
        return {Where::cpu, processor_,
                fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", target_.name)};
    }

    void configure(const Engine& engine) override {
        check_engine(engine);
        modelled_.engine = engine;
    }

    Memory allocate(std::size_t bytes) override {
        constexpr std::size_t kWorthAsking = 64 << 20;
        constexpr std::align_val_t kAlignment{Scratch::kAlignment};
        if (bytes > kWorthAsking) require_memory(static_cast<double>(bytes), "rendering");
        return {operator new(bytes, kAlignment), [](void* block) { operator delete(block, kAlignment); }};
    }

    Memory share(std::span<const std::byte> host) override {
        return {Memory(), const_cast<std::byte*>(host.data())};
    }

    void upload(void* to, std::span<const std::byte> host) override {
        std::ranges::copy(host, static_cast<std::byte*>(to));
    }

    void download(std::span<std::byte> host, const void* from) override {
        std::copy_n(static_cast<const std::byte*>(from), host.size(), host.data());
    }

    void run(const SampleJob& all, FrameProfile* profile) override {
        SampleJob job = all;
        job.sample_bits = 0;
        for (; job.sample < all.sample + all.sample_count(); ++job.sample) run_one(job, profile);
    }

    void run_one(const SampleJob& job, FrameProfile* profile) {
        const SampleJob again = job.replay();
        const TileBody sample = sampler_of(job);
        const TileReplay replay = replay_of(sampler_of(again));
        const double start_ms = begin_tally(profile);
        if (is_heat_map(job.shading)) {
            sample_heat(job, sample, replay, profile);
        } else {
            for_each_tile({0, job.pixel_count()}, profile, sample);
        }
        end_tally(profile, start_ms);
        if (profile && profile->count_lanes)
            model_lanes(modelled_, job.scene, job.pixel_count(), replay, *profile);
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        ImageExecutor executor{profile};
        run_develop(executor, job);
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        run_rays(scene, batch.count, profile, [&](TileExecutor& executor, PixelBatch tile) {
            executor.trace(kRaycast, scene,
                           {batch.query, batch.rays + tile.first, batch.hits + tile.first, tile.count});
        });
    }

    void cast(const TraceScene& scene, std::span<const Ray> all, Answers answers,
              FrameProfile* profile) override {
        run_rays(scene, static_cast<std::uint32_t>(all.size()), profile,
                 [&](TileExecutor& executor, PixelBatch tile) {
                     const Ray* rays = all.data() + tile.first;
                     auto* hits =
                         scratch(Scratch::bytes_for(kTileRays, sizeof(WalkHit))).take<WalkHit>(tile.count);
                     if (Hit** closest = std::get_if<Hit*>(&answers)) {
                         executor.trace(kRaycast, scene, {Query::closest, rays, hits, tile.count});
                         executor.for_each(kRaycast, Step::shade, tile.count,
                                           AnswerRays{scene, rays, hits, *closest + tile.first});
                     } else {
                         executor.trace(kRaycast, scene, {Query::any, rays, hits, tile.count});
                         std::transform(hits, hits + tile.count,
                                        std::get<std::uint8_t*>(answers) + tile.first,
                                        std::mem_fn(&WalkHit::found));
                     }
                 });
    }

private:
    using TileBody = std::function<void(TileExecutor&, PixelBatch)>;

    static constexpr Stage kRaycast{StageKind::raycast};

    void run_rays(const TraceScene& scene, std::uint32_t count, FrameProfile* profile, const TileBody& body) {
        const double start_ms = begin_tally(profile);
        for_each_tile({0, count}, profile, body);
        end_tally(profile, start_ms);
        if (profile && profile->count_lanes) model_lanes(modelled_, scene, count, replay_of(body), *profile);
    }

    /// What a thread keeps from frame to frame, on cache lines of its own.
    struct alignas(128) Worker {
        Memory scratch;
        std::size_t scratch_bytes = 0;
        StepTally tally;
    };

    Scratch scratch(std::size_t bytes) {
        Worker& worker = workers_[thread_slot()];
        if (worker.scratch_bytes < bytes) {
            worker.scratch = allocate(bytes);
            worker.scratch_bytes = bytes;
        }
        return {worker.scratch.get(), bytes};
    }

    TileBody sampler_of(const SampleJob& job) {
        return [this, &job](TileExecutor& executor, PixelBatch tile) {
            run_sample(executor, job, tile,
                       scratch(Scratch::bytes_for(kTileRays, scratch_bytes_per_pixel(job.shading))));
        };
    }

    TileReplay replay_of(TileBody body) {
        return [this, body = std::move(body)](PixelBatch tile) {
            std::vector<TracedRays> log;
            TileExecutor executor(target_, nullptr, workers_[thread_slot()].tally);
            executor.log_rays_to(log);
            body(executor, tile);
            return log;
        };
    }

    /// The model's time counts as tracing, since the picture waits for it.
    void sample_heat(const SampleJob& job, const TileBody& sample, const TileReplay& replay,
                     FrameProfile* profile) {
        for (std::uint32_t first = 0; first < job.pixel_count(); first += kBatchPixels) {
            const PixelBatch pixels{first, std::min(kBatchPixels, job.pixel_count() - first)};
            const FrameProfile clock;
            const HeatModel heat(modelled_, job.scene, pixels, replay);
            const double thread_ms = clock.now_ms() * thread_count();
            for_each_tile(pixels, profile, [&](TileExecutor& executor, PixelBatch tile) {
                executor.set_stats(heat.stats_of(tile));
                sample(executor, tile);
            });
            workers_.front().tally.add({.stage = heat.stage(), .duration_ms = thread_ms});
        }
    }

    void for_each_tile(PixelBatch pixels, FrameProfile* profile, const TileBody& body) {
        const auto run_tile = [&](std::size_t tile) {
            const auto first = static_cast<std::uint32_t>(tile * kTileRays);
            TileExecutor executor(target_, profile, workers_[thread_slot()].tally);
            body(executor, {pixels.first + first, std::min(kTileRays, pixels.count - first)});
        };
        parallel_for(divide_up<std::size_t>(pixels.count, kTileRays), std::cref(run_tile));
    }

    /// Returns the time, for end_tally().
    double begin_tally(const FrameProfile* profile) {
        workers_.resize(thread_slots());
        for (Worker& worker : workers_) worker.tally.clear();
        return profile ? profile->now_ms() : 0;
    }

    void end_tally(FrameProfile* profile, double start_ms) {
        if (profile == nullptr) return;
        StepTally& sum = workers_.front().tally;
        for (const Worker& worker : std::span(workers_).subspan(1)) sum.add(worker.tally);
        sum.append_to(*profile, start_ms);
    }

    SimdTarget target_;
    ModelledGpu modelled_;
    std::string processor_ = processor_name();
    std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
    return make_cpu_backend_for(simd_targets().front());
}

std::unique_ptr<Backend> make_cpu_backend_for(const SimdTarget& target) {
    return std::make_unique<CpuBackend>(target);
}

}  // namespace voxstage
