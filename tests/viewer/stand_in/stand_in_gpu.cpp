// The viewer with a stand-in for CUDA, so that its GPU paths run where there is no GPU. The CPU makes the
// pictures, and OpenGL's own mapping takes the place of interop. The GPU's steps are invented.
//
//     viewer-stand-in view SCENE WIDTH HEIGHT [no-interop]
//
// The `depth` shading runs out of memory, and `normal` fails in a way that is not the GPU's fault.

#include <glad/gl.h>

#include <cstdlib>

#include "app/viewer/viewer.hpp"
#include "cpu/cpu_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "svo/render/job.hpp"

namespace voxstage {
namespace {

bool can_share = true;
GLuint shared_buffer = 0;

/// Spreads three passes of three slices over the time that `trace` took.
void invent_passes(FrameProfile& profile, const StepRecord& trace) {
    constexpr int kCount = 3;
    const double unit = trace.duration_ms / (kCount * kCount + 1);
    for (int i = 0; i < kCount * kCount; ++i) {
        StepRecord record{.stage = trace.stage, .pass = i / kCount, .slice = i % kCount};
        const bool last = record.pass == kCount - 1;
        record.start_ms = trace.start_ms + i * unit;
        record.rays_in = trace.rays_in / kCount >> 2 * record.pass;
        record.rays_out = last ? 0 : record.rays_in / 4;
        for (const Step step : {Step::trace, Step::download, Step::compact, Step::upload}) {
            if (last && step != Step::trace) break;
            record.step = step;
            record.where = step == Step::compact ? Where::cpu : Where::gpu;
            record.duration_ms = step == Step::trace ? 0.9 * unit : 0.3 * unit;
            record.lanes.reset();
            if (profile.count_lanes && step == Step::trace) record.lanes = {0.5F, 0.3F, 0.2F, 1e6};
            profile.steps.push_back(record);
            record.start_ms += record.duration_ms;
        }
    }
    if (profile.count_lanes) profile.histograms.push_back({trace.stage, {9000, 20000, 7000, 900, 80, 6, 1}});
}

class StandIn final : public Backend {
public:
    BackendInfo info() const override { return {Where::gpu, "Stand-in", "no driver"}; }
    void configure(const Engine& engine) override { cpu_->configure(engine); }
    Memory allocate(std::size_t bytes) override { return cpu_->allocate(bytes); }
    Memory share(std::span<const std::byte> host) override { return cpu_->share(host); }
    void upload(void* to, std::span<const std::byte> host) override { cpu_->upload(to, host); }
    void download(std::span<std::byte> host, const void* from) override { cpu_->download(host, from); }
    void cast(const TraceScene& scene, std::span<const Ray> rays, Answers answers,
              FrameProfile* profile) override {
        cpu_->cast(scene, rays, answers, profile);
    }
    void run(const DevelopJob& job, FrameProfile* profile) override { cpu_->run(job, profile); }
    void trace(const TraceScene& scene, const RayBatch& batch, FrameProfile* profile) override {
        cpu_->trace(scene, batch, profile);
    }

    void run(const SampleJob& job, FrameProfile* profile) override {
        if (job.shading == Shading::depth) throw gpu_failure("out of memory");
        if (job.shading == Shading::normal) throw failure("the stand-in has no normals");
        if (profile == nullptr) return cpu_->run(job, nullptr);
        FrameProfile real{.start = profile->start};
        cpu_->run(job, &real);
        for (StepRecord& record : real.steps) {
            record.where = Where::gpu;
            if (record.step == Step::trace) {
                invent_passes(*profile, record);
            } else {
                profile->steps.push_back(record);
            }
        }
    }

private:
    std::unique_ptr<Backend> cpu_ = make_cpu_backend();
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(int /*device*/) {
    return std::make_unique<StandIn>();
}

std::uint64_t free_gpu_memory(int /*device*/) {
    return std::uint64_t{1} << 36;
}

bool is_visible_to_gpu(const void* /*memory*/) {
    return true;
}

SharedPbo::SharedPbo(unsigned gl_buffer, int /*device*/) {
    if (!can_share) throw gpu_failure("the stand-in shares nothing");
    if (std::exchange(shared_buffer, gl_buffer) != 0) std::abort();
}

SharedPbo::~SharedPbo() {
    shared_buffer = 0;
}

Rgba8* SharedPbo::map() {
    glBindBuffer(GL_COPY_WRITE_BUFFER, shared_buffer);
    return static_cast<Rgba8*>(glMapBuffer(GL_COPY_WRITE_BUFFER, GL_WRITE_ONLY));
}

void SharedPbo::unmap() {
    if (glUnmapBuffer(GL_COPY_WRITE_BUFFER) == GL_FALSE || glGetError() != GL_NO_ERROR) std::abort();
}

}  // namespace voxstage

int main(int argc, char** argv) {
    using namespace voxstage;
    if (argc < 5) return 2;
    can_share = argc == 5;
    ViewerOptions options{.source = argv[2], .picture = {.samples = 2}, .given = {{"--size", ""}}};
    options.load.resolution = 81;
    options.picture.render.size = {std::stoi(argv[3]), std::stoi(argv[4])};
    run_viewer(options);
}
