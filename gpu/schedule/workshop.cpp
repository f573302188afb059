#include "gpu/schedule/workshop.hpp"

namespace voxstage {

Workshop::Workshop() {
    for (int slice = 0; slice < kMaxSlices; ++slice) streams_[slice] = cuda::make_stream(slice);
}

void Workshop::reserve(std::uint32_t rays) {
    mask.reserve(rays);
    for (auto& list : lists_) list.reserve(rays);
}

void Workshop::fork(int slices) {
    if (slices > 1) cuda::check(cudaEventRecord(meeting_.get(), stream()), "starting slices");
    for (int slice = 1; slice < slices; ++slice)
        cuda::check(cudaStreamWaitEvent(stream(slice), meeting_.get()), "starting slices");
}

void Workshop::join(int slices) {
    if (slices > 1) timeline.break_chain();
    for (int slice = 1; slice < slices; ++slice) {
        cuda::check(cudaEventRecord(meeting_.get(), stream(slice)), "joining slices");
        cuda::check(cudaStreamWaitEvent(stream(), meeting_.get()), "joining slices");
    }
}

}  // namespace voxstage
