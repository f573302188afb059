#include "gpu/cuda/resources.hpp"
#include "gpu/gpu_backend.hpp"

// From cuda_gl_interop.h, which would make a build without the viewer need OpenGL's headers.
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, unsigned buffer,
                                                    unsigned flags);

namespace voxstage {

SharedPbo::SharedPbo(unsigned gl_buffer, int /*device*/) {
    cuda::check(cudaGraphicsGLRegisterBuffer(&resource_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                "sharing a buffer with OpenGL");
}

SharedPbo::~SharedPbo() {
    cudaGraphicsUnregisterResource(resource_);
}

Rgba8* SharedPbo::map() {
    cuda::check(cudaGraphicsMapResources(1, &resource_, nullptr), "mapping the pixel buffer");
    // So that the wait for OpenGL is not timed as a part of developing.
    cuda::check(cudaStreamSynchronize(nullptr), "waiting for the pixel buffer");
    void* pixels = nullptr;
    std::size_t bytes = 0;
    cuda::check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource_), "finding the pixel buffer");
    return static_cast<Rgba8*>(pixels);
}

void SharedPbo::unmap() {
    cuda::check(cudaGraphicsUnmapResources(1, &resource_, nullptr), "unmapping the pixel buffer");
    cuda::check(cudaStreamSynchronize(nullptr), "writing the pixel buffer");
}

}  // namespace voxstage
