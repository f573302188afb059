#include "svo/render/backend.hpp"

#include "svo/trace/stretches.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {

void Backend::find_stretches(const FindStretches& work) {
    constexpr std::size_t kGrain = 256;
    parallel_ranges(work.count, kGrain, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) work(static_cast<std::uint32_t>(i));
    });
}

}  // namespace voxstage
