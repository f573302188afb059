#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <fstream>
#include <new>

#include <fmt/format.h>

#include "cpu/executors.hpp"
#include "svo/render/film/develop_frame.hpp"
#include "svo/render/frame.hpp"
#include "svo/render/stages/answer.hpp"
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

    /// The samples go one after another, so that the same rays share a packet however many are asked for.
    void run(const SampleJob& job, FrameProfile* profile) override {
        const double start_ms = begin_tally(profile);
        if (is_heat_map(job.shading)) {
            sample_heat(job, profile);
        } else {
            for_each_tile(job.scene, {0, job.pixel_count()}, profile,
                          [&](TileExecutor& executor, Slice tile) {
                              SampleJob one = job;
                              one.sample_bits = 0;
                              for (; one.sample < job.sample + job.sample_count(); ++one.sample)
                                  sample_tile(executor, one, tile);
                          });
        }
        end_tally(profile, start_ms);
        if (profile && profile->count_lanes) model_frame(modelled_, job, replay_of(job), *profile);
    }

    void find_lanes(const SampleJob& job, FrameProfile& profile) override {
        workers_.resize(thread_slots());
        model_frame(modelled_, job, replay_of(job), profile);
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        ImageExecutor executor{profile};
        run_develop(executor, job);
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        run_rays(scene, batch.count, profile, [&](TileExecutor& executor, Slice tile) {
            executor.trace_slots(kRaycast, batch.query, {nullptr, tile.count}, batch.rays + tile.first,
                                 batch.hits + tile.first);
        });
    }

    void cast(const TraceScene& scene, std::span<const Ray> all, Answers answers,
              FrameProfile* profile) override {
        run_rays(
            scene, static_cast<std::uint32_t>(all.size()), profile, [&](TileExecutor& executor, Slice tile) {
                const Ray* rays = all.data() + tile.first;
                Hit** closest = std::get_if<Hit*>(&answers);
                const WalkHit* hits = executor.trace_slots(kRaycast, closest ? Query::closest : Query::any,
                                                           {nullptr, tile.count}, rays);
                if (closest != nullptr) {
                    executor.for_each(kRaycast, Step::shade, tile.count,
                                      AnswerRays{scene, rays, hits, *closest + tile.first});
                } else {
                    std::transform(hits, hits + tile.count, std::get<std::uint8_t*>(answers) + tile.first,
                                   std::mem_fn(&WalkHit::found));
                }
            });
    }

private:
    using TileBody = std::function<void(TileExecutor&, Slice)>;

    static constexpr Stage kRaycast{StageKind::raycast};

    struct Worker {
        TileMemory memory;
        Memory scratch;
        std::size_t scratch_bytes = 0;
    };

    void run_rays(const TraceScene& scene, std::uint32_t count, FrameProfile* profile, const TileBody& body) {
        const double start_ms = begin_tally(profile);
        for_each_tile(scene, {0, count}, profile, body);
        end_tally(profile, start_ms);
        if (profile && profile->count_lanes)
            model_rays(modelled_, scene, count, replay_of(scene, body), *profile);
    }

    void sample_tile(TileExecutor& executor, const SampleJob& job, Slice tile) {
        Worker& worker = workers_[thread_slot()];
        if (const std::size_t bytes = Scratch::bytes_for(kTileRays, scratch_bytes_per_item(job));
            worker.scratch_bytes < bytes) {
            worker.scratch = allocate(bytes);
            worker.scratch_bytes = bytes;
        }
        Scratch scratch(worker.scratch.get(), worker.scratch_bytes);
        const SampleJob wave = wave_of(job, tile, scratch);
        worker.memory.tally.start_tile();
        run_stages(executor, wave, scratch).finish();
    }

    TileReplay replay_of(const TraceScene& scene, TileBody body) {
        return [this, &scene, body = std::move(body)](Slice tile) {
            std::vector<TracedRays> log;
            TileExecutor executor(target_, scene, nullptr, workers_[thread_slot()].memory);
            executor.log_rays_to(log);
            body(executor, tile);
            return log;
        };
    }

    /// With all the job's samples side by side, as the GPU has them.
    TileReplay replay_of(const SampleJob& job) {
        return replay_of(job.scene, [this, again = job.replay()](TileExecutor& executor, Slice tile) {
            sample_tile(executor, again, tile);
        });
    }

    /// The model's time counts as tracing, since the picture waits for it.
    void sample_heat(const SampleJob& job, FrameProfile* profile) {
        constexpr std::uint32_t kMostPixels = 1 << 22;  // Bounds the model's memory.
        for (std::uint32_t first = 0; first < job.pixel_count(); first += kMostPixels) {
            const Slice pixels{first, std::min(kMostPixels, job.pixel_count() - first)};
            const FrameProfile clock;
            const HeatModel heat(modelled_, job.scene, pixels, replay_of(job));
            const double thread_ms = clock.now_ms() * thread_count();
            for_each_tile(job.scene, pixels, profile, [&](TileExecutor& executor, Slice tile) {
                executor.set_stats(heat.stats_of(tile));
                sample_tile(executor, job, tile);
            });
            workers_.front().memory.tally.add({.stage = heat.stage(), .duration_ms = thread_ms});
        }
    }

    void for_each_tile(const TraceScene& scene, Slice pixels, FrameProfile* profile, const TileBody& body) {
        const auto run_tile = [&](std::size_t tile) {
            const auto first = static_cast<std::uint32_t>(tile * kTileRays);
            TileExecutor executor(target_, scene, profile, workers_[thread_slot()].memory);
            body(executor, {pixels.first + first, std::min(kTileRays, pixels.count - first)});
        };
        parallel_for(divide_up<std::size_t>(pixels.count, kTileRays), std::cref(run_tile));
    }

    /// Returns the time, for end_tally().
    double begin_tally(const FrameProfile* profile) {
        workers_.resize(thread_slots());
        for (Worker& worker : workers_) worker.memory.tally.clear();
        return profile ? profile->now_ms() : 0;
    }

    void end_tally(FrameProfile* profile, double start_ms) {
        if (profile == nullptr) return;
        StepTally& sum = workers_.front().memory.tally;
        for (const Worker& worker : std::span(workers_).subspan(1)) sum.add(worker.memory.tally);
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
