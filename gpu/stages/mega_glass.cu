#include "gpu/trace/whole.cuh"

namespace voxstage {

template Kernel mega_kernel<WholeLit<ShadeLit, true>>(bool);
template Kernel mega_kernel<WholePath<true>>(bool);
template Kernel mega_kernel<RestOfPaths>(bool);
template Kernel mega_kernel<RestOfPanes>(bool);

}  // namespace voxstage
