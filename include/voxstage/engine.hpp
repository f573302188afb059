#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "voxstage/profile.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// `automatic` is the GPU if there is a usable one, and otherwise the CPU.
enum class BackendChoice : std::uint8_t { automatic, gpu, cpu };

struct BackendInfo {
    Where where = Where::cpu;
    std::string device;  // The card or the processor.
    std::string detail;  // The driver, or the threads and the SIMD target.
    int cuda_device = 0;
};

/// What `choice` gives on this machine. Without a usable GPU, `gpu` throws a GpuError that says why, and
/// `automatic` says so in a warning.
VOXSTAGE_API BackendInfo find_backend(BackendChoice choice = BackendChoice::automatic,
                                      Progress* progress = nullptr);

/// How the GPU keeps its warps full.
enum class Schedule : std::uint8_t {
    host,       // Trace passes, with the survivors compacted by the CPU between them.
    device,     // The same, compacted on the GPU.
    single,     // One kernel with one thread per ray.
    refill,     // One kernel of persistent warps that refill their idle lanes.
    automatic,  // Whichever of the others is fastest at present.
    mega,       // One kernel takes a pixel through the whole sample. For ray batches it is `single`.
};

/// How a backend goes about its work. No setting changes a hit beyond the stated precision.
/// All but the schedule and the device are hints for studying the kernels, which a later release may ignore.
struct Engine {
    Schedule schedule = Schedule::host;
    /// The steps a ray may take in each of up to 7 passes before the last. Empty: the schedule chooses.
    std::vector<std::uint32_t> budgets{};
    int slices = 0;      // The fewest waves to cut work into, 1 to 8; 0: the schedule chooses.
    int block_size = 0;  // Threads per block, a multiple of 32 up to 256; 0: chosen for the device.
    /// Whether the staged passes refill their idle lanes. By default they do for rays that diverge.
    std::optional<bool> refill{};
    int in_flight = 0;  // Waves on the GPU at once, 1 to 8; 0: chosen for the device.
    int device = 0;     // The CUDA device.

    friend bool operator==(const Engine&, const Engine&) = default;
};

/// What `choice` gives with that engine's device. Throws UsageError if the engine is out of range, or if
/// there are GPUs but none of that number.
VOXSTAGE_API BackendInfo find_backend(BackendChoice choice, const Engine& engine,
                                      Progress* progress = nullptr);

/// A cudaStream_t, named without CUDA's headers. By default, the default stream.
struct CudaStream {
    constexpr explicit CudaStream(void* stream = nullptr) : handle(stream) {}

    void* handle;

    friend bool operator==(CudaStream, CudaStream) = default;
};

/// While it lives, the process's parallel loops, which run on oneTBB, use at most `threads` threads.
class VOXSTAGE_API ThreadLimit {
public:
    explicit ThreadLimit(int threads);
    ~ThreadLimit();

private:
    struct Control;
    std::unique_ptr<Control> control_;
};

}  // namespace voxstage
