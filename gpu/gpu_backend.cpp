#include "gpu/gpu_backend.hpp"

#include <algorithm>

#include "gpu/run_stages.hpp"

namespace voxstage {
namespace {

/// Bounds the working memory. Larger batches are no faster.
constexpr std::uint32_t kBatchPixels = 1 << 22;
constexpr std::uint32_t kBatchRays = 1 << 24;

class GpuBackend final : public Backend {
public:
    BackendInfo info() const override {
        const GpuSurvey survey = survey_gpus();
        return {Where::gpu, survey.gpus.front().name, fmt::format("driver for CUDA {}", survey.driver)};
    }

    void configure(const Engine& engine) override { tracer_.configure(engine); }

    Memory allocate(std::size_t bytes) override {
        return {cuda::allocate(bytes, cuda::Place::device),
                [](void* memory) { cuda::release(memory, cuda::Place::device); }};
    }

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

    void run(const SampleJob& job, FrameProfile* profile) override {
        const std::uint32_t pixels = job.pixel_count();
        const std::uint32_t batch = std::min(pixels, kBatchPixels);
        scratch_.reserve(scratch_bytes(job, batch));
        tracer_.shop().reserve(batch);
        tracer_.run_frame({StageKind::camera}, profile, [&](bool replay) {
            for (std::uint32_t first = 0; first < pixels; first += batch) {
                run_stages(tracer_, replay ? job.replay() : job, {first, std::min(batch, pixels - first)},
                           Scratch(scratch_.data(), scratch_.size()));
            }
        });
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        tracer_.run_frame({StageKind::film}, profile, [&](bool /*replay*/) { run_stages(tracer_, job); });
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        tracer_.shop().reserve(std::min(batch.count, kBatchRays));
        tracer_.run_frame({StageKind::raycast}, profile, [&](bool /*replay*/) {
            for (std::uint64_t first = 0; first < batch.count; first += kBatchRays) {
                const auto count =
                    static_cast<std::uint32_t>(std::min<std::uint64_t>(kBatchRays, batch.count - first));
                tracer_.trace({StageKind::raycast}, scene,
                              {batch.query, batch.rays + first, batch.hits + first, count}, nullptr);
            }
        });
    }

private:
    void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
        cuda::check(cudaMemcpyAsync(to, from, bytes, kind, tracer_.shop().stream()), "copying memory");
        tracer_.wait();
    }

    Tracer tracer_;
    cuda::Buffer<std::byte> scratch_;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend() {
    if (const GpuSurvey survey = survey_gpus(); survey.gpus.empty()) throw GpuError("{}", survey.why_none);
    return std::make_unique<GpuBackend>();
}

}  // namespace voxstage
