#include "svo/trace/skip_table.hpp"

namespace voxstage {
namespace {

constexpr SkipTable make_skip_table() {
    SkipTable table{};
    for (int entry = 0; entry < SkipTable::kEntries; ++entry) {
        std::uint64_t ahead = 1;
        for (int axis = 0; axis < 3; ++axis) {
            // Sweeps the box so far along this axis, whose children are 1, 4 or 16 bits apart.
            const int from = (entry >> (2 * axis)) & 3;
            const bool backward = ((entry >> (6 + axis)) & 1) != 0;
            std::uint64_t swept = 0;
            for (int to = backward ? 0 : from; to <= (backward ? from : 3); ++to)
                swept |= ahead << (to << (2 * axis));
            ahead = swept;
        }
        table.ahead[entry] = ahead;
    }
    return table;
}

}  // namespace

constinit const SkipTable kSkipTable = make_skip_table();

}  // namespace voxstage
