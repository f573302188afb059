#include "gpu/trace/kernels.cuh"
#include "svo/render/film/develop_frame.hpp"
#include "svo/render/film/merge.hpp"

namespace voxstage {

template Kernel for_each_kernel<FindBeams>();
template Kernel for_each_kernel<MergeSamples>();
template Kernel for_each_kernel<SeparateLight>();
template Kernel for_each_kernel<EstimateNoise>();
template Kernel for_each_kernel<SmoothLight>();
template Kernel for_each_kernel<ReuseLight>();
template Kernel for_each_kernel<ComposePixels>();
template Kernel for_each_kernel<ReusePixels>();
template Kernel for_each_kernel<ReusePixelsQuickly>();
template Kernel for_each_kernel<ShrinkBloom>();
template Kernel for_each_kernel<SpreadBloom>();
template Kernel for_each_kernel<DevelopLinear>();
template Kernel for_each_kernel<DevelopPixels>();
template Kernel for_each_kernel<DevelopHeat>();

}  // namespace voxstage
