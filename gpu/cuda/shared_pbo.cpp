#include "gpu/cuda/resources.hpp"
#include "gpu/gpu_backend.hpp"

// From cuda_gl_interop.h, which would make a build without the viewer need OpenGL's headers.
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, unsigned buffer,
                                                    unsigned flags);

namespace voxstage {

SharedPbo::SharedPbo(unsigned gl_buffer) {
    cuda::check(cudaGraphicsGLRegisterBuffer(&resource_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                "sharing a buffer with OpenGL");
}

SharedPbo::~SharedPbo() {
    cudaGraphicsUnregisterResource(resource_);
}

Rgba8* SharedPbo::map() {
    cuda::check(cudaGraphicsMapResources(1, &resource_, cudaStreamPerThread), "mapping the pixel buffer");
    // OpenGL is only known to be done with it in that stream, and the backend writes from its own.
    cuda::check(cudaStreamSynchronize(cudaStreamPerThread), "waiting for the pixel buffer");
    void* pixels = nullptr;
    std::size_t bytes = 0;
    cuda::check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource_), "finding the pixel buffer");
    return static_cast<Rgba8*>(pixels);
}

void SharedPbo::unmap() {
    cuda::check(cudaGraphicsUnmapResources(1, &resource_, cudaStreamPerThread), "unmapping the pixel buffer");
}

}  // namespace voxstage
