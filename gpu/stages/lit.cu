#include "gpu/trace/kernels.cuh"
#include "svo/render/stages/heat.hpp"
#include "svo/render/stages/lit_draft.hpp"
#include "svo/render/stages/unlit.hpp"

namespace voxstage {

VOXSTAGE_STAGE_KERNELS(ShadeLit);
VOXSTAGE_STAGE_KERNELS(FinishLit);
VOXSTAGE_STAGE_KERNELS(ShadeDraft);
VOXSTAGE_STAGE_KERNELS(FinishDraft);
VOXSTAGE_STAGE_KERNELS(ShadeUnlit);
VOXSTAGE_STAGE_KERNELS(BounceOnce);
template Kernel for_each_kernel<GenerateCameraRays>();
template Kernel for_each_kernel<RecordHeat>();

}  // namespace voxstage
