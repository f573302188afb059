#include "gpu/trace/kernels.cuh"
#include "svo/render/stages/panes.hpp"
#include "svo/render/stages/path.hpp"

namespace voxstage {

VOXSTAGE_STAGE_KERNELS(FirstVertex);
VOXSTAGE_STAGE_KERNELS(NextVertex);
VOXSTAGE_STAGE_KERNELS(LastVertex);
VOXSTAGE_STAGE_KERNELS(FindMedia);
VOXSTAGE_STAGE_KERNELS(CrossMedia);
VOXSTAGE_STAGE_KERNELS(EnterPanes);
VOXSTAGE_STAGE_KERNELS(LeavePanes);
template Kernel deliver_kernel<VertexAfterMedia>();
template Kernel for_each_kernel<StartPaths>();

}  // namespace voxstage
