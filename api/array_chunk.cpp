#include "api/array_chunk.hpp"

#include "api/backends.hpp"
#include "svo/trace/arrays.hpp"

namespace voxstage {

RayArrays ArrayChunk::input(RayArrays rays) {
    rays.count = count_;
    for (NumberRows* rows : {&rays.origins, &rays.directions, &rays.t_min, &rays.t_max}) {
        if (rows->data == nullptr) continue;
        const auto bytes = static_cast<std::ptrdiff_t>(real_bytes(rows->is_double));
        rows->data =
            static_cast<const std::byte*>(rows->data) + std::ptrdiff_t(first_) * rows->row_stride * bytes;
        if (holder_ != nullptr) require_on_gpu(*holder_, rows->data, bytes, "rays");
    }
    if (!copies()) return rays;
    std::vector<PreciseRay> packed(count_);
    for (std::size_t i = 0; i < count_; ++i) packed[i] = ray_at(rays, i);
    const void* there = input(std::as_bytes(std::span(packed)), alignof(PreciseRay));
    return arrays_of(static_cast<const PreciseRay*>(there), count_, rays.space);
}

const void* ArrayChunk::input(std::span<const std::byte> bytes, std::size_t alignment) {
    if (holder_ != nullptr) require_on_gpu(*holder_, bytes.data(), alignment, "arrays");
    return copies() ? inputs_.emplace_back(copier_->share(bytes)).get() : bytes.data();
}

RealArray ArrayChunk::output(RealArray array, Range items) {
    if (array.is_double) return {output(static_cast<double*>(array.data), items), true};
    return {output(static_cast<float*>(array.data), items), false};
}

void* ArrayChunk::output(std::span<std::byte> bytes, std::size_t alignment) {
    if (holder_ != nullptr && bytes.data() != nullptr)
        require_on_gpu(*holder_, bytes.data(), alignment, "answers");
    if (!copies() || bytes.empty()) return bytes.data();
    return outputs_.emplace_back(bytes, copier_->allocate(bytes.size())).second.get();
}

void ArrayChunk::finish() {
    for (const auto& [host, there] : outputs_) copier_->download(host, there.get());
}

}  // namespace voxstage
