#include "svo/schedule/engine.hpp"

#include <algorithm>

#include "svo/util/error.hpp"

namespace voxstage {

void check_engine(const Engine& engine) {
    if (static_cast<std::size_t>(engine.schedule) >= kSchedules.size())
        throw wrong_call("there is no such schedule");
    if (engine.budgets.size() >= kMaxPasses || std::ranges::count(engine.budgets, 0U) > 0) {
        throw wrong_call("there can be up to {} budgets, each of at least one step", kMaxPasses - 1);
    }
    if (engine.slices < 0 || engine.slices > kMaxSlices)
        throw wrong_call("there can be up to {} slices", kMaxSlices);
    if (engine.in_flight < 0 || engine.in_flight > kMaxInFlight)
        throw wrong_call("there can be up to {} waves in flight", kMaxInFlight);
    if (engine.device < 0) throw wrong_call("CUDA devices count from 0");
    if (engine.block_size < 0 || engine.block_size > 256 || engine.block_size % 32 != 0) {
        throw wrong_call("a block has a multiple of 32 threads, up to 256");
    }
}

}  // namespace voxstage
