#include "bench/nanovdb_grid.hpp"

#include <nanovdb/util/GridBuilder.h>

namespace voxstage::bench {

NanoVdbGrid build_nanovdb_grid(const Octree& tree) {
    nanovdb::GridBuilder<float> builder(0.0F);
    builder.setStats(nanovdb::StatsMode::BBox);  // All that its ray query reads.
    builder.setChecksum(nanovdb::ChecksumMode::Disable);
    auto accessor = builder.getAccessor();
    tree.root().for_each_node(kLeafWidth, [&](const Cursor& node) {
        const auto lowest_of = [&](std::uint64_t mask) {
            const glm::ivec3 cell = node.low() + child_offset(lowest_bit(mask));
            return nanovdb::Coord(cell.x, cell.y, cell.z);
        };
        std::uint64_t rest = node.mask();
        if (rest == 0) return;
        auto* leaf = accessor.setValue(lowest_of(rest), 1.0F);  // Its 8x8x8 cells hold our 4x4x4.
        while ((rest &= rest - 1) != 0) leaf->setValue(lowest_of(rest), 1.0F);
    });
    const auto handle = std::make_shared<nanovdb::GridHandle<>>(builder.getHandle());
    return {std::as_bytes(std::span(handle->data(), handle->size())), handle};
}

}  // namespace voxstage::bench
