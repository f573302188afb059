#include "gpu/trace/kernels.cuh"
#include "svo/render/arrays/array_job.hpp"

namespace voxstage {

template TraceKernels trace_kernels<StoreHitArrays>(Query);
template TraceKernels trace_kernels<StoreFlagArrays>(Query);
template Kernel for_each_kernel<FindStretches>();
template Kernel for_each_kernel<FindContained>();
template Kernel for_each_kernel<LiftPoints>();
template Kernel for_each_kernel<SmoothNormals>();
template Kernel for_each_kernel<LookUpCells>();

}  // namespace voxstage
