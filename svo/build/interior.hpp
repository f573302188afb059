#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <unordered_map>
#include <vector>

#include "svo/build/mesh.hpp"
#include "svo/build/region.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// The cells inside a mesh. A line through each row of cells finds the stretches that are inside, along each
/// of the three axes, and the majority decides. So a hole, which misleads the lines of one axis, lets
/// nothing leak in or out (Nooruddin and Turk, "Simplification and repair of polygonal models using
/// volumetric techniques", 2003).
class Interior {
public:
    /// Positions are in cells, within [0, size].
    Interior(const Mesh& mesh, glm::ivec3 size, Progress& progress);

    /// Calls `visit(region, is_full)` once for each region that may hold cells that are inside.
    void for_each_region(const std::function<void(glm::ivec3, bool)>& visit) const;

    /// Leaves the voxels that the region already has as they are.
    void draw(Attribute attribute, Region& region) const;

    /// The cells from `first` to `last` of the line at (u, v) of its bundle.
    struct Span {
        std::uint8_t u, v;
        std::uint16_t first, last;
    };

    /// The lines through one row of regions.
    struct Bundle {
        glm::ivec3 region;  // The first of the row.
        std::vector<Span> inside;
        std::vector<Span> abstaining;
        /// For each region of the row: whether any of its cells, and whether all, are in a stretch.
        std::bitset<kMaxSide / kRegionSide> reaches, fills;
    };

private:
    /// The one that passes through `region`, or null.
    const Bundle* bundle_through(glm::ivec3 region, int axis) const;

    std::array<std::unordered_map<std::uint32_t, Bundle>, 3> bundles_;  // By axis, then by the region's key.
};

}  // namespace voxstage
