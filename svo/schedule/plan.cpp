#include "svo/schedule/plan.hpp"

#include <algorithm>

#include "svo/util/host_device.hpp"

namespace voxstage {

Slice Plan::slice(int index, std::uint32_t batch_count) const {
    const auto start = [&](int at) {
        const std::uint64_t first = std::uint64_t{batch_count} * at / slice_count;
        const std::uint64_t aligned = divide_up<std::uint64_t>(first, kSliceAlignment) * kSliceAlignment;
        return static_cast<std::uint32_t>(std::min<std::uint64_t>(aligned, batch_count));
    };
    return {start(index), start(index + 1) - start(index)};
}

PassPlan Plan::pass_of(int slice, int pass, std::uint32_t rays) const {
    PassPlan how = passes[pass];
    if (pass + 1 == passes_of(slice)) how.budget = kUnlimited;
    if (how.kind == PassKind::teams && rays > most_rays_for_teams) how.kind = PassKind::plain;
    if (how.kind == PassKind::refill && slice_count > 1 && pass_count > 1) how.quarters = 3;
    if (how.kind == PassKind::teams && slice + 1 < slice_count) how.quarters = 1;
    return how;
}

}  // namespace voxstage
