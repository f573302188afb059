#pragma once

#include "svo/render/backend.hpp"

namespace voxstage {

/// Where there is no usable GPU, `automatic` gives the CPU and says why through `progress`; `gpu` throws.
std::unique_ptr<Backend> make_backend(BackendChoice choice, const Engine& engine,
                                      Progress* progress = nullptr);

/// While it lives, the backend works on a caller's stream, if there is one.
class StreamScope {
public:
    StreamScope(Backend& backend, std::optional<CudaStream> stream) : backend_(backend) {
        backend.use_stream(stream);
    }
    StreamScope(const StreamScope&) = delete;
    StreamScope& operator=(const StreamScope&) = delete;
    ~StreamScope() { backend_.use_stream(std::nullopt); }

private:
    Backend& backend_;
};

/// Guards an array that comes with a CUDA stream: a kernel that touched bad memory would spoil the caller's
/// whole CUDA context. Throws UsageError, naming `what`, unless `backend` is the GPU and kernels can use it.
void require_on_gpu(const BackendInfo& backend, const void* array, std::size_t alignment,
                    std::string_view what);

}  // namespace voxstage
