#include "svo/build/region_bins.hpp"

#include <algorithm>

#include "svo/build/region.hpp"

namespace voxstage {
namespace {

constexpr int kKeyTiers = kMaxTiers - kRegionTiers;

glm::ivec3 region_of_key(std::uint32_t key) {
    glm::ivec3 region(0);
    for (int tier = 0; tier < kKeyTiers; ++tier) region |= child_offset((key >> 6 * tier) % 64) << 2 * tier;
    return region;
}

}  // namespace

std::uint32_t region_key(glm::ivec3 region) {
    std::uint32_t key = 0;
    for (int tier = 0; tier < kKeyTiers; ++tier) key |= child_bit(region, 2 * tier) << 6 * tier;
    return key;
}

void RegionBins::add_box(glm::ivec3 low, glm::ivec3 high, std::uint32_t item) {
    const glm::ivec3 first = low >> kRegionShift;
    const glm::ivec3 last = (high - 1) >> kRegionShift;
    for (int z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) add({x, y, z}, item);
        }
    }
}

std::vector<glm::ivec3> RegionBins::sort() {
    std::sort(entries_.begin(), entries_.end());
    entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
    std::vector<glm::ivec3> regions;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        if (i > 0 && entries_[i] >> 32 == entries_[i - 1] >> 32) continue;
        regions.push_back(region_of_key(static_cast<std::uint32_t>(entries_[i] >> 32)));
        first_entry_.push_back(i);
    }
    first_entry_.push_back(entries_.size());
    return regions;
}

}  // namespace voxstage
