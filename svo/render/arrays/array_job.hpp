#pragma once

#include <variant>

#include "svo/render/arrays/casts.hpp"
#include "svo/render/arrays/queries.hpp"

namespace voxstage {

/// A call of an ArrayCaster, with all its arrays in device memory.
struct ArrayJob {
    TraceScene scene;
    std::uint32_t count;
    std::variant<StoreHitArrays, StoreFlagArrays, FindStretches, FindContained, LiftPoints, SmoothNormals,
                 LookUpCells>
        work;
};

template <class Work>
concept WalksRays = std::is_base_of_v<ArrayRays, Work>;

}  // namespace voxstage
