#pragma once

#include <vector>

#include "gpu/cuda/resources.hpp"
#include "svo/schedule/lanes.hpp"
#include "svo/trace/walk.hpp"

namespace voxstage {

/// One 64-bit atomic adds to both.
struct alignas(8) ListCount {
    std::uint32_t rays;
    std::uint32_t warps;  // As in Outcome::warps_with_survivors.
};

/// Where a kernel puts the indices of the rays that go on: in a mask for the CPU to compact, or in a list.
/// A ray is put there at most once, so a list as long as the slice cannot overflow.
struct Survivors {
    std::uint32_t* mask = nullptr;  // A bit per ray of the batch, all clear.
    std::uint32_t* list = nullptr;
    ListCount* count = nullptr;  // Zero at first.
};

/// The rays of one pass.
struct RayQueue {
    std::uint32_t first = 0;              // New rays are [first, first + count);
    const std::uint32_t* list = nullptr;  // paused ones are listed.
    std::uint32_t count = 0;
    const ListCount* counted = nullptr;  // If only the GPU knows the count. `count` is then its limit,
    ListCount* report = nullptr;         // and the pass copies it here, in pinned memory.
};

/// For the counted variants of the kernels.
struct Counting {
    LaneCounts* lanes = nullptr;
    RayStats* stats = nullptr;  // For each ray of the batch; zero at first.
    std::uint32_t pass = 0;
};

/// The rays of a batch, and what becomes of them. Of the three kinds of result, one is not null.
struct GpuBatch {
    Query query = Query::closest;
    const Ray* rays = nullptr;
    std::uint32_t count = 0;
    WalkHit* hits = nullptr;
    Hit* faces = nullptr;
    std::uint8_t* flags = nullptr;
};

struct PassArgs {
    WalkScene scene;
    GpuBatch batch;
    float* paused_t = nullptr;  // A place for each ray of the batch.
    RayQueue queue{};
    std::uint32_t budget = kUnlimited;
    Survivors survivors{};
    ListCount* next_ray = nullptr;  // Where refilling warps draw from; zero at first.
    Counting counting{};
    const SkipTable* skip_table = nullptr;  // Filled in by the launcher.
};

/// Launches the trace kernels, in shapes that suit the device.
class PassLauncher {
public:
    PassLauncher();

    /// 0 chooses one.
    void set_block_size(int threads) { block_size_ = threads > 0 ? threads : kDefaultBlockSize; }

    /// How many warps of a trace kernel the device runs at once, roughly.
    std::uint32_t resident_warps() const { return resident_warps_; }

    void launch(PassPlan how, PassArgs args, cudaStream_t stream);

private:
    static constexpr int kDefaultBlockSize = 256;

    struct Shape {
        const void* kernel;
        int block_size;
        std::size_t shared_bytes;
        int resident_blocks;
    };

    int resident_blocks(const void* kernel, std::size_t shared_bytes);

    cuda::Buffer<SkipTable> skip_table_;
    std::vector<Shape> shapes_;
    int multiprocessors_ = 0;
    int block_size_ = kDefaultBlockSize;
    std::uint32_t resident_warps_ = 0;
};

}  // namespace voxstage
