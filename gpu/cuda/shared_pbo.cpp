#include "gpu/cuda/resources.hpp"
#include "gpu/gpu_backend.hpp"

// From cuda_gl_interop.h, which would make a build without the viewer need OpenGL's headers.
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, unsigned buffer,
                                                    unsigned flags);

namespace voxstage {
namespace {

cudaStream_t native_stream(const SharedPbo& pbo) {
    return static_cast<cudaStream_t>(pbo.stream().handle);
}

}  // namespace

SharedPbo::SharedPbo(unsigned gl_buffer, int device) : device_(device) {
    cuda::check(cudaSetDevice(device_), "choosing the device");
    cuda::Stream stream = cuda::make_stream(0);
    cuda::check(cudaGraphicsGLRegisterBuffer(&resource_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                "sharing a buffer with OpenGL");
    stream_ = CudaStream(stream.release());
}

SharedPbo::~SharedPbo() {
    cudaSetDevice(device_);
    const cuda::Stream stream(native_stream(*this));
    if (is_mapped_) cudaGraphicsUnmapResources(1, &resource_, stream.get());
    cudaStreamSynchronize(stream.get());
    cudaGraphicsUnregisterResource(resource_);
}

Rgba8* SharedPbo::map() {
    cuda::check(cudaSetDevice(device_), "choosing the device");
    cuda::check(cudaGraphicsMapResources(1, &resource_, native_stream(*this)), "mapping the pixel buffer");
    is_mapped_ = true;
    void* pixels = nullptr;
    std::size_t bytes = 0;
    cuda::check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource_), "finding the pixel buffer");
    return static_cast<Rgba8*>(pixels);
}

void SharedPbo::unmap() {
    cuda::check(cudaSetDevice(device_), "choosing the device");
    is_mapped_ = false;
    cuda::check(cudaGraphicsUnmapResources(1, &resource_, native_stream(*this)),
                "unmapping the pixel buffer");
}

}  // namespace voxstage
