#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <fstream>
#include <new>

#include <fmt/core.h>

#include "cpu/executors.hpp"
#include "svo/render/frame.hpp"
#include "svo/util/memory.hpp"

namespace voxstage {
namespace {

/// Tiles start at multiples of this whatever the number of threads, so the same rays share a packet and the
/// picture stays the same. A lit tile takes about 200 kB, which stays in the second-level cache.
constexpr std::uint32_t kTileRays = 1024;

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

    void configure(const Engine& /*engine*/) override {}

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

    void run(const SampleJob& job, FrameProfile* profile) override {
        const std::size_t bytes = Scratch::bytes_for(kTileRays, scratch_bytes_per_pixel(job.shading));
        for_each_tile(job.pixel_count(), profile, [&](TileExecutor& executor, PixelBatch tile) {
            run_sample(executor, job, tile, scratch(bytes));
        });
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        ImageExecutor executor{profile};
        run_develop(executor, job);
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        for_each_tile(batch.count, profile, [&](TileExecutor& executor, PixelBatch tile) {
            executor.trace({StageKind::raycast}, scene,
                           {batch.query, batch.rays + tile.first, batch.hits + tile.first, tile.count});
        });
    }

private:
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

    template <class Body>
    void for_each_tile(std::uint32_t count, FrameProfile* profile, const Body& body) {
        const double start_ms = profile ? profile->now_ms() : 0;
        workers_.resize(thread_slots());
        for (Worker& worker : workers_) worker.tally.clear();

        const auto run_tile = [&](std::size_t tile) {
            const auto first = static_cast<std::uint32_t>(tile * kTileRays);
            TileExecutor executor(target_, profile, workers_[thread_slot()].tally);
            body(executor, {first, std::min(kTileRays, count - first)});
        };
        parallel_for(divide_up<std::size_t>(count, kTileRays), std::cref(run_tile));

        if (profile == nullptr) return;
        StepTally& sum = workers_.front().tally;
        for (const Worker& worker : std::span(workers_).subspan(1)) sum.add(worker.tally);
        sum.append_to(*profile, start_ms);
    }

    SimdTarget target_;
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
