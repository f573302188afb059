#include "gpu/executor.cuh"
#include "gpu/run_stages.hpp"
#include "svo/render/frame.hpp"

namespace voxstage {

std::size_t scratch_bytes(const SampleJob& job, std::uint32_t pixels) {
    return Scratch::bytes_for(pixels, scratch_bytes_per_pixel(job.shading));
}

void run_stages(Scheduler& scheduler, const SampleJob& job, PixelBatch pixels, Scratch scratch) {
    GpuExecutor executor(scheduler);
    run_sample(executor, job, pixels, scratch);
}

void run_stages(Scheduler& scheduler, const DevelopJob& job) {
    GpuExecutor executor(scheduler);
    run_develop(executor, job);
}

}  // namespace voxstage
