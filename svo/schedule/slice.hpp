#pragma once

#include <cstdint>

namespace voxstage {

/// The pixels or rays [first, first + count).
struct Slice {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

}  // namespace voxstage
