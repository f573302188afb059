#pragma once

#include <map>

#include "gpu/cuda/resources.hpp"
#include "gpu/trace/pass.hpp"
#include "svo/schedule/waves.hpp"

namespace voxstage {

/// Launches kernels in shapes that suit the current device.
class Launcher {
public:
    Launcher();

    DeviceSize device_size() const { return size_; }

    /// For the trace kernels. 0 chooses one for each.
    void set_block_size(int threads);

    /// A kernel that walks. A counted one takes the shape of the `timed` one that it stands for.
    /// Returns the occupancy.
    float trace(Kernel kernel, Kernel timed, PassPlan how, PassArgs args, const void* work,
                cudaStream_t stream);

    /// A thread for each of `count` items. `first` and `second` point to the kernel's arguments.
    static void each(Kernel kernel, std::uint32_t count, const void* first, const void* second,
                     cudaStream_t stream);

private:
    struct Shape {
        int block_size = 0;
        int resident_blocks = 0;  // On one multiprocessor.
    };

    Shape shape_of(Kernel kernel, int tiers);

    cuda::Buffer<SkipTable> skip_table_{1};
    std::map<std::pair<Kernel, int>, Shape> shapes_;
    DeviceSize size_;
    int multiprocessors_ = 0;
    int most_threads_ = 0;  // Of a multiprocessor.
    int block_size_ = 0;
};

}  // namespace voxstage
