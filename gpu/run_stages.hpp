#pragma once

#include "gpu/schedule/scheduler.hpp"
#include "svo/render/job.hpp"
#include "svo/render/scratch.hpp"

// The one place where nvcc compiles the shading stages.
namespace voxstage {

std::size_t scratch_bytes(const SampleJob& job, std::uint32_t pixels);
void run_stages(Scheduler& scheduler, const SampleJob& job, PixelBatch pixels, Scratch scratch);
void run_stages(Scheduler& scheduler, const DevelopJob& job);

}  // namespace voxstage
