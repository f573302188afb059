#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "svo/render/backend.hpp"
#include "svo/render/settings.hpp"
#include "svo/util/error.hpp"

struct cudaGraphicsResource;

// What the rest of the program sees of CUDA. A build without it has these too, and finds no GPU.
namespace voxstage {

struct GpuInfo {
    std::string name;
    std::string capability;  // Such as "9.0".
    int multiprocessors = 0;
    std::uint64_t memory_bytes = 0;
    bool is_usable = true;  // Turing or later.
};

struct GpuSurvey {
    std::vector<GpuInfo> gpus;  // By their CUDA device numbers.
    std::string why_none;       // If there is none: no driver, no card, or a build without CUDA.
    std::string driver;         // The CUDA version that the driver supports; empty without one.
    std::string toolkit;        // The CUDA version of this build; empty without one.
};

GpuSurvey survey_gpus();

/// Throws GpuError without such a GPU.
std::uint64_t free_gpu_memory(int device = 0);

/// Whether that device's kernels can use `memory`: CUDA has allocated or registered it, and not on another
/// card.
bool is_visible_to_gpu(const void* memory, int device);

/// Both throw GpuError, saying why, if there is no usable GPU.
void require_gpu(int device);
std::unique_ptr<Backend> make_gpu_backend(int device = 0);

/// An OpenGL pixel buffer that CUDA can write. Every member needs the buffer's GL context to be current, and
/// makes `device` the thread's current one. This must be destroyed before the buffer is deleted or resized.
class SharedPbo {
public:
    /// Throws GpuError, saying why, where CUDA and this GL context cannot share memory.
    explicit SharedPbo(unsigned gl_buffer, int device = 0);
    SharedPbo(const SharedPbo&) = delete;
    SharedPbo& operator=(const SharedPbo&) = delete;
    ~SharedPbo();

    /// The buffer, for work on stream(). OpenGL must leave it alone until unmap(). The stream orders the two
    /// sides' work, so neither call waits for a kernel.
    Rgba8* map();
    void unmap();
    /// The buffer's own, which any thread may use.
    CudaStream stream() const { return stream_; }

private:
    CudaStream stream_ = CudaStream();
    // Unused without CUDA:
    [[maybe_unused]] cudaGraphicsResource* resource_ = nullptr;
    [[maybe_unused]] int device_ = 0;
    [[maybe_unused]] bool is_mapped_ = false;
};

}  // namespace voxstage
