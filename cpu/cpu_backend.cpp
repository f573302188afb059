#include "cpu/cpu_backend.hpp"

#include <cstring>
#include <new>

#include <fmt/core.h>

#include "svo/render/frame.hpp"
#include "svo/trace/walk.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::uint32_t kTileRays = 1024;

struct TileExecutor {
    template <class Work>
    void for_each(Stage, Step, std::uint32_t count, const Work& work) {
        for (std::uint32_t i = 0; i < count; ++i) work(i);
    }

    template <class Keep>
    std::uint32_t select(Stage, std::uint32_t count, const Keep& keep, std::uint32_t* list) {
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            if (keep(i)) list[kept++] = i;
        }
        return kept;
    }

    void trace(Stage, const TraceScene& scene, const RayBatch& batch) {
        with_query(batch.query, [&]<Query kQuery>() {
            for (std::uint32_t i = 0; i < batch.count; ++i)
                batch.hits[i] = trace_ray<kQuery>(scene, batch.rays[i]);
        });
    }
};

struct ImageExecutor {
    template <class Work>
    void for_each(Stage, Step, std::uint32_t count, const Work& work) {
        parallel_ranges(count, 4096, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) work(static_cast<std::uint32_t>(i));
        });
    }
};

class CpuBackend final : public Backend {
public:
    BackendInfo info() const override {
        return {Where::cpu, "CPU", fmt::format("{} threads", thread_count())};
    }
    void configure(const Engine&) override {}

    Memory allocate(std::size_t bytes) override {
        constexpr std::align_val_t kAlignment{Scratch::kAlignment};
        return {operator new(bytes, kAlignment), [](void* block) { operator delete(block, kAlignment); }};
    }
    Memory share(std::span<const std::byte> host) override {
        return {Memory(), const_cast<std::byte*>(host.data())};
    }
    void upload(void* to, std::span<const std::byte> host) override {
        std::memcpy(to, host.data(), host.size());
    }
    void download(std::span<std::byte> host, const void* from) override {
        std::memcpy(host.data(), from, host.size());
    }

    void run(const SampleJob& job, FrameProfile*) override {
        const std::size_t bytes = Scratch::bytes_for(kTileRays, scratch_bytes_per_pixel(job.shading));
        std::vector<Memory> scratch(thread_slots());
        for (Memory& block : scratch) block = allocate(bytes);
        parallel_for(divide_up(job.pixel_count(), kTileRays), [&](std::size_t tile) {
            const auto first = static_cast<std::uint32_t>(tile * kTileRays);
            TileExecutor executor;
            run_sample(executor, job, {first, std::min(kTileRays, job.pixel_count() - first)},
                       Scratch(scratch[thread_slot()].get(), bytes));
        });
    }

    void run(const DevelopJob& job, FrameProfile*) override {
        ImageExecutor executor;
        run_develop(executor, job);
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile*) override {
        parallel_ranges(batch.count, kTileRays, [&](std::size_t begin, std::size_t end) {
            TileExecutor().trace({}, scene,
                                 {batch.query, batch.rays + begin, batch.hits + begin,
                                  static_cast<std::uint32_t>(end - begin)});
        });
    }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() {
    return std::make_unique<CpuBackend>();
}

}  // namespace voxstage
