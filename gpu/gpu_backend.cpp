#include "gpu/gpu_backend.hpp"

#include <algorithm>

#include "gpu/run_stages.hpp"
#include "svo/schedule/plan.hpp"

namespace voxstage {
namespace {

/// Bounds the working memory. Larger batches are no faster.
constexpr std::uint32_t kBatchRays = 1 << 24;

template <cuda::Place kPlace>
Memory allocate_in(std::size_t bytes) {
    return {cuda::allocate(bytes, kPlace), [](void* memory) { cuda::release(memory, kPlace); }};
}

/// CUDA runs a thread's work on its current device, and ours is all on the first.
void require_first_device() {
    int device = 0;
    cuda::check(cudaGetDevice(&device), "asking for the device");
    if (device != 0)
        throw wrong_call(
            "voxstage uses CUDA device 0, and this thread is on {}; choose the card with "
            "CUDA_VISIBLE_DEVICES",
            device);
}

class GpuBackend final : public Backend {
public:
    BackendInfo info() const override {
        const GpuSurvey survey = survey_gpus();
        return {Where::gpu, survey.gpus.front().name, fmt::format("driver for CUDA {}", survey.driver)};
    }

    void configure(const Engine& engine) override { scheduler_.configure(engine); }

    Memory allocate(std::size_t bytes) override { return allocate_in<cuda::Place::device>(bytes); }
    Memory allocate_for_copies(std::size_t bytes) override { return allocate_in<cuda::Place::pinned>(bytes); }

    Memory share(std::span<const std::byte> host) override {
        Memory memory = allocate(host.size());
        upload(memory.get(), host);
        return memory;
    }

    void upload(void* to, std::span<const std::byte> host) override {
        copy(to, host.data(), host.size(), cudaMemcpyHostToDevice);
    }

    void download(std::span<std::byte> host, const void* from) override {
        copy(host.data(), from, host.size(), cudaMemcpyDeviceToHost);
    }

    void run(const SampleJob& all, FrameProfile* profile) override {
        SampleJob job = all;
        job.sample_bits = 0;
        for (; job.sample < all.sample + all.sample_count(); ++job.sample) run_one(job, profile);
    }

    void run_one(const SampleJob& job, FrameProfile* profile) {
        const std::uint32_t pixels = job.pixel_count();
        const std::uint32_t batch = std::min(pixels, kBatchPixels);
        reserve(batch, scratch_bytes(job, batch));
        scheduler_.run_frame({StageKind::camera}, profile, [&](bool replay) {
            for (std::uint32_t first = 0; first < pixels; first += batch) {
                run_stages(scheduler_, replay ? job.replay() : job, {first, std::min(batch, pixels - first)},
                           Scratch(scratch_.data(), scratch_.size()));
            }
        });
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        scheduler_.run_frame({StageKind::film}, profile,
                             [&](bool /*replay*/) { run_stages(scheduler_, job); });
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        run_rays(scene, batch.count, profile, [&](std::size_t first, std::uint32_t count) -> GpuBatch {
            return {batch.query, batch.rays + first, count, batch.hits + first};
        });
    }

    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        run_rays(scene, rays.size(), profile, [&](std::size_t first, std::uint32_t count) -> GpuBatch {
            if (Hit** hits = std::get_if<Hit*>(&answers))
                return {Query::face, &rays[first], count, nullptr, *hits + first};
            return {Query::any, &rays[first], count,
                    nullptr,    nullptr,      std::get<std::uint8_t*>(answers) + first};
        });
    }

    void use_stream(std::optional<CudaStream> stream) override {
        scheduler_.resources().borrow(stream ? std::optional(static_cast<cudaStream_t>(stream->handle))
                                             : std::nullopt);
    }

    bool is_running() const override { return scheduler_.is_running(); }

private:
    void reserve(std::uint32_t rays, std::size_t scratch_bytes) {
        require_first_device();
        scheduler_.settle();
        scratch_.reserve(scratch_bytes);
        scheduler_.resources().reserve(rays);
    }

    /// `part(first, count)` gives that part of the rays.
    template <class Part>
    void run_rays(const TraceScene& scene, std::size_t count, FrameProfile* profile, const Part& part) {
        const auto size_from = [&](std::size_t first) {
            return static_cast<std::uint32_t>(std::min<std::size_t>(count - first, kBatchRays));
        };
        reserve(size_from(0), 0);
        scheduler_.run_frame({StageKind::raycast}, profile, [&](bool /*replay*/) {
            for (std::size_t first = 0; first < count; first += kBatchRays)
                scheduler_.trace({StageKind::raycast}, scene, part(first, size_from(first)), nullptr);
        });
    }

    void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
        cuda::check(cudaMemcpyAsync(to, from, bytes, kind, scheduler_.resources().stream()),
                    "copying memory");
        scheduler_.wait();
    }

    cuda::Buffer<std::byte> scratch_;
    Scheduler scheduler_;  // Last, so that it waits for its work before anything is freed.
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(int device) {
    if (device != 0) throw gpu_failure("only device 0 can be used");
    if (const GpuSurvey survey = survey_gpus(); survey.gpus.empty()) throw gpu_failure("{}", survey.why_none);
    require_first_device();
    return std::make_unique<GpuBackend>();
}

}  // namespace voxstage
