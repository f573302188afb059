#include "gpu/gpu_backend.hpp"

#include "gpu/schedule/executor.hpp"
#include "gpu/schedule/scheduler.hpp"
#include "svo/render/arrays/array_job.hpp"
#include "svo/render/film/develop_frame.hpp"
#include "svo/render/frame.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

/// Takes its arguments by value, since it outlives the call.
Task sample_wave(WaveRun& wave, SampleJob job) {
    GpuExecutor executor(wave);
    Scratch scratch(wave.slot().scratch.data(), wave.slot().scratch.size());
    job = wave_of(wave.is_replay() ? job.replay() : job, wave.slice(), scratch);
    if (wave.schedule() == Schedule::mega) {
        with_whole_sample(job, [&]<class Sample>(const auto& work) {
            executor.run_whole<Sample>({StageKind::sample}, {nullptr, job.item_count()}, work);
        });
    } else {
        co_await run_stages(executor, job, scratch);
    }
    merge_samples(executor, job);
}

template <class Work>
Task trace_wave(WaveRun& wave, Query query, Work work) {
    GpuExecutor executor(wave);
    work.rays += wave.slice().first;
    work.results += wave.slice().first;
    const Queue all{nullptr, wave.slice().count};
    co_await executor.trace({StageKind::raycast}, query, all, work);
}

/// An ArrayCaster takes no profile, so its rays are never traced apart from their work.
template <WalksRays Work>
Task trace_wave(WaveRun& wave, Query query, Work work) {
    work.start_at(wave.slice().first);
    const StageRays rays{
        {StageKind::raycast}, query, {nullptr, wave.slice().count}, trace_kernels<Work>(query), &work};
    co_await wave.trace(rays);
}

class GpuBackend final : public Backend {
public:
    /// That device must be the current one.
    explicit GpuBackend(int device) : device_(device) {}

    BackendInfo info() const override {
        const GpuSurvey survey = survey_gpus();
        return {Where::gpu, survey.gpus[device_].name, fmt::format("driver for CUDA {}", survey.driver),
                device_};
    }

    void configure(const Engine& engine) override {
        const cuda::DeviceScope scope(device_);
        scheduler_.configure(engine);
    }

    Memory allocate(std::size_t bytes) override { return allocate_in(cuda::Place::device, bytes); }
    Memory allocate_for_copies(std::size_t bytes) override { return allocate_in(cuda::Place::pinned, bytes); }

    Memory share(std::span<const std::byte> host) override {
        Memory memory = allocate(host.size());
        upload(memory.get(), host);
        return memory;
    }

    void upload(void* to, std::span<const std::byte> host) override {
        transfer(to, host.data(), host.size(), cudaMemcpyHostToDevice);
    }

    void download(std::span<std::byte> host, const void* from) override {
        transfer(host.data(), from, host.size(), cudaMemcpyDeviceToHost);
    }

    void copy(void* to, const void* from, std::size_t bytes) override {
        transfer(to, from, bytes, cudaMemcpyDeviceToDevice);
    }

    void run(const SampleJob& job, FrameProfile* profile) override {
        const cuda::DeviceScope scope(device_);
        scheduler_.run_samples(job, profile, [&](WaveRun& wave) { return sample_wave(wave, job); });
    }

    bool find_beams(const FindBeams& work) override {
        const cuda::DeviceScope scope(device_);
        scheduler_.run_film(nullptr, [&](WaveRun& wave) {
            GpuExecutor(wave).for_each(kCameraStage, Step::generate, work.beams.count(), work);
            return Task();
        });
        return true;
    }

    void run(const DevelopJob& job, FrameProfile* profile) override {
        const cuda::DeviceScope scope(device_);
        scheduler_.run_film(profile, [&](WaveRun& wave) {
            GpuExecutor executor(wave);
            run_develop(executor, job);
            return Task();
        });
    }

    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        run_rays(scene, batch.query, batch.count, StoreHits{{batch.rays}, batch.hits}, profile);
    }

    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        const auto count = static_cast<std::uint32_t>(rays.size());
        if (Hit** hits = std::get_if<Hit*>(&answers))
            return run_rays(scene, Query::face, count, StoreFaces{{rays.data()}, *hits}, profile);
        run_rays(scene, Query::any, count, StoreFlags{{rays.data()}, std::get<std::uint8_t*>(answers)},
                 profile);
    }

    void run_arrays(const ArrayJob& job) override {
        const auto run_work = [&]<class Work>(const Work& work) {
            if constexpr (WalksRays<Work>) {
                run_rays(job.scene, Work::kQueries[0], job.count, work, nullptr);
            } else {
                const cuda::DeviceScope scope(device_);
                scheduler_.run_film(nullptr, [&](WaveRun& wave) {
                    GpuExecutor(wave).for_each({StageKind::raycast}, Step::trace, job.count, work);
                    return Task();
                });
            }
        };
        std::visit(run_work, job.work);
    }

    void use_stream(std::optional<CudaStream> stream) override {
        scheduler_.borrow(stream ? std::optional(static_cast<cudaStream_t>(stream->handle)) : std::nullopt);
    }

    bool is_running() const override { return scheduler_.is_running(); }

    void wait() override {
        const cuda::DeviceScope scope(device_);
        scheduler_.wait();
    }

private:
    Memory allocate_in(cuda::Place place, std::size_t bytes) const {
        const cuda::DeviceScope scope(device_);
        return {cuda::allocate(bytes, place), [place](void* memory) { cuda::release(memory, place); }};
    }

    template <class Work>
    void run_rays(const TraceScene& scene, Query query, std::uint32_t count, const Work& work,
                  FrameProfile* profile) {
        const cuda::DeviceScope scope(device_);
        scheduler_.run_rays(scene, query, count, profile,
                            [&](WaveRun& wave) { return trace_wave(wave, query, work); });
    }

    void transfer(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
        const cuda::DeviceScope scope(device_);
        cuda::check(cudaMemcpyAsync(to, from, bytes, kind, scheduler_.main_stream()), "copying memory");
        scheduler_.wait();
    }

    int device_;
    Scheduler scheduler_;
};

}  // namespace

void require_gpu(int device) {
    const GpuSurvey survey = survey_gpus();
    if (survey.gpus.empty()) throw gpu_failure("{}", survey.why_none);
    if (device < 0 || device >= std::ssize(survey.gpus)) {
        throw wrong_call("there is no CUDA device {}: this machine has {}, counted from 0", device,
                         survey.gpus.size());
    }
    if (const GpuInfo& card = survey.gpus[device]; !card.is_usable)
        throw gpu_failure("the {} is older than Turing, which the kernels need", card.name);
}

std::unique_ptr<Backend> make_gpu_backend(int device) {
    require_gpu(device);
    const cuda::DeviceScope scope(device);
    return std::make_unique<GpuBackend>(device);
}

}  // namespace voxstage
