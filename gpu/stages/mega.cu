#include "gpu/trace/whole.cuh"

namespace voxstage {

template Kernel mega_kernel<WholeUnlit>(bool);
template Kernel mega_kernel<WholeLit<ShadeLit>>(bool);
template Kernel mega_kernel<WholeLit<ShadeDraft>>(bool);
template Kernel mega_kernel<WholePath<false>>(bool);

}  // namespace voxstage
