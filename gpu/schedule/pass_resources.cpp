#include "gpu/schedule/pass_resources.hpp"

namespace voxstage {

PassResources::PassResources() {
    for (int slice = 0; slice < kMaxSlices; ++slice) streams_[slice] = cuda::make_stream(slice);
}

void PassResources::reserve(std::uint32_t rays) {
    mask.reserve(rays);
    paused_t.reserve(rays);
    for (auto& list : lists_) list.reserve(rays);
}

void PassResources::fork(int slices) {
    main_slice_ = is_borrowing() ? slices - 1 : 0;
    if (slices > 1) cuda::check(cudaEventRecord(meeting_.get(), stream()), "starting slices");
    for (int slice = 0; slice < slices; ++slice) {
        if (slice != main_slice_)
            cuda::check(cudaStreamWaitEvent(stream(slice), meeting_.get()), "starting slices");
    }
}

void PassResources::join(int slices) {
    if (slices > 1) timeline.break_chain();
    for (int slice = 0; slice < slices; ++slice) {
        if (slice == main_slice_) continue;
        cuda::check(cudaEventRecord(meeting_.get(), stream(slice)), "joining slices");
        cuda::check(cudaStreamWaitEvent(stream(), meeting_.get()), "joining slices");
    }
    main_slice_ = 0;
}

}  // namespace voxstage
