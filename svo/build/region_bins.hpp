#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

namespace voxstage {

/// A number that sorts regions as the tree does: their child bits from the root down.
std::uint32_t region_key(glm::ivec3 region);

/// Sorts a source's items (triangles, trees, runs of voxels) into the regions that they reach.
class RegionBins {
public:
    void add(glm::ivec3 region, std::uint32_t item) {
        entries_.push_back(std::uint64_t{region_key(region)} << 32 | item);
    }

    /// Adds `item` to each region that the cells [low, high) reach. They must not be negative.
    void add_box(glm::ivec3 low, glm::ivec3 high, std::uint32_t item);

    /// Call after the last add. Returns the regions that have items, in the tree's order.
    std::vector<glm::ivec3> sort();

    /// Calls `visit(item)`, in rising order, for the items of the region at `index` of what sort() returned.
    template <class Visit>
    void for_each_item(std::size_t index, Visit visit) const {
        for (std::size_t i = first_entry_[index]; i < first_entry_[index + 1]; ++i) {
            visit(static_cast<std::uint32_t>(entries_[i]));
        }
    }

private:
    std::vector<std::uint64_t> entries_;  // The region's key above the item.
    std::vector<std::size_t> first_entry_;
};

}  // namespace voxstage
