#include "svo/build/builder.hpp"

#include <algorithm>
#include <atomic>
#include <climits>

#include <glm/common.hpp>

#include "svo/build/attribute_packer.hpp"
#include "svo/build/region_bins.hpp"
#include "svo/util/error.hpp"
#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"

// Regions are taken in the tree's order, so each tier of the tree is that tier of each region, end to end.
// Threads pack stretches of regions into pieces, and the pieces are then copied into place.

namespace voxstage {
namespace {

constexpr std::uint64_t bit(std::uint32_t position) {
    return std::uint64_t{1} << position;
}

/// The cells from `low` to `high`, both included.
struct Bounds {
    glm::ivec3 low{INT_MAX};
    glm::ivec3 high{INT_MIN};

    bool empty() const { return low.x > high.x; }
    void add(const Bounds& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    void add_block(glm::ivec3 corner, std::uint64_t mask) {
        if (glm::min(low, corner) == low && glm::max(high, corner + 3) == high) return;
        constexpr std::array<std::uint64_t, 3> kFirstSlab{0x1111'1111'1111'1111, 0x000F'000F'000F'000F,
                                                          0xFFFF};
        for (int axis = 0; axis < 3; ++axis) {
            for (int slab = 0; slab < 4; ++slab) {
                if ((mask & kFirstSlab[axis] << (slab << 2 * axis)) == 0) continue;
                low[axis] = std::min(low[axis], corner[axis] + slab);
                high[axis] = std::max(high[axis], corner[axis] + slab);
            }
        }
    }
};

/// The nodes and colours of a stretch of regions, which one thread builds.
struct Piece {
    std::vector<std::uint32_t> keys;  // Of the regions that have voxels.
    std::array<std::vector<std::uint64_t>, kRegionTiers> masks;
    AttributeRun colours;
    Bounds bounds;

    void append(const Region& region, AttributePacker& packer) {
        auto& tops = masks[0];
        auto& middles = masks[1];
        auto& leaves = masks[2];
        const std::size_t voxels_before = colours.count;
        std::uint64_t top = 0;
        bool uniform = false;
        region.for_each_block([&](glm::ivec3 corner, std::uint64_t mask, const Attribute* attributes) {
            if (!has_child(top, child_bit(corner, 4))) middles.push_back(0);
            top |= bit(child_bit(corner, 4));
            middles.back() |= bit(child_bit(corner, 2));
            leaves.push_back(mask);
            bounds.add_block(corner, mask);
            colours.count += count_bits(mask);
            uniform = attributes == nullptr;
            for (; !uniform && mask != 0; mask &= mask - 1) packer.append(attributes[std::countr_zero(mask)]);
        });
        if (top == 0) return;
        if (uniform) packer.append(region.uniform_attribute(), colours.count - voxels_before);
        tops.push_back(top);
        keys.push_back(region_key(region.low() >> kRegionShift));
    }
};

/// The last resort for sources that cannot estimate their size: stops a build before the system has to.
class Tally {
public:
    void add(const Piece& piece) {
        voxels_ += piece.colours.count;
        if (voxels_ > kMaxVoxels) {
            throw failure("the scene is past the limit of {} voxels", kMaxVoxels);
        }
        const std::uint64_t bytes =
            piece.masks.back().size() * sizeof(std::uint64_t) + piece.colours.attributes.bytes();
        const std::uint64_t total = bytes_ += bytes;
        // Joining the pieces takes as much again.
        if (total / kBytesPerCheck != (total - bytes) / kBytesPerCheck) {
            require_memory(static_cast<double>(total), "finishing the scene");
        }
    }

private:
    static constexpr std::uint64_t kBytesPerCheck = 32 << 20;
    std::atomic<std::uint64_t> voxels_ = 0;
    std::atomic<std::uint64_t> bytes_ = 0;
};

std::vector<Piece> fill_pieces(std::span<const glm::ivec3> regions, const FillRegion& fill,
                               Progress& progress) {
    RegionBins order;
    for (std::uint32_t index = 0; index < regions.size(); ++index) {
        assert(((regions[index].x | regions[index].y | regions[index].z) >> (kMaxDepth - kRegionShift)) == 0);
        order.add(regions[index], index);
    }
    const std::size_t count = order.sort().size();

    // Long enough to spread a piece's fixed costs, short enough to keep all threads busy.
    const std::size_t stretch = std::clamp<std::size_t>(count / 512, 1, 32);
    std::vector<Piece> pieces(divide_up(count, stretch));
    std::vector<std::unique_ptr<Region>> workspaces(thread_slots());
    std::atomic<std::size_t> done = 0;
    Tally tally;
    parallel_for(pieces.size(), [&](std::size_t number) {
        auto& region = workspaces[thread_slot()];
        if (!region) region = std::make_unique<Region>();
        Piece& piece = pieces[number];
        AttributePacker packer;
        for (std::size_t place = number * stretch; place < std::min(count, (number + 1) * stretch); ++place) {
            order.for_each_item(place, [&](std::uint32_t index) {
                region->reset(regions[index] * kRegionSide);
                fill(index, *region);
            });
            piece.append(*region, packer);
        }
        piece.colours.attributes = packer.finish();
        for (auto& masks : piece.masks) masks.shrink_to_fit();
        tally.add(piece);
        progress.report("building", static_cast<double>(++done) / static_cast<double>(pieces.size()));
    });
    return pieces;
}

/// The masks of the `tiers` tiers above the regions, the root first.
RawVector<std::uint64_t> upper_masks(std::span<const Piece> pieces, int tiers) {
    RawVector<std::uint64_t> masks;
    for (int shift = 6 * (tiers - 1); shift >= 0; shift -= 6) {
        std::uint32_t parent = UINT32_MAX;
        for (const Piece& piece : pieces) {
            for (const std::uint32_t key : piece.keys) {
                if (std::exchange(parent, key >> shift >> 6) != key >> shift >> 6) masks.push_back(0);
                masks.back() |= bit((key >> shift) % 64);
            }
        }
    }
    return masks;
}

Bounds bounds_of(std::span<const Piece> pieces) {
    Bounds bounds;
    for (const Piece& piece : pieces) bounds.add(piece.bounds);
    return bounds;
}

/// Joins the pieces into one scene without moving them, so its voxels need not reach the origin.
SceneData join(std::vector<Piece> pieces) {
    const glm::ivec3 size = bounds_of(pieces).high + 1;
    const int tiers = tiers_for_depth(depth_for_size(size));
    RawVector<std::uint64_t> masks = upper_masks(pieces, tiers - kRegionTiers);

    const int first_tier = std::max(kRegionTiers - tiers, 0);  // A small tree is only the foot of one region.
    std::vector<std::array<std::size_t, kRegionTiers>> places(pieces.size());
    std::size_t nodes = masks.size();
    for (int tier = first_tier; tier < kRegionTiers; ++tier) {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            places[i][tier] = std::exchange(nodes, nodes + pieces[i].masks[tier].size());
        }
    }
    masks.resize(nodes);
    std::vector<AttributeRun> colours(pieces.size());
    parallel_for(pieces.size(), [&](std::size_t i) {
        Piece piece = std::move(pieces[i]);
        for (int tier = first_tier; tier < kRegionTiers; ++tier) {
            std::copy(piece.masks[tier].begin(), piece.masks[tier].end(), masks.data() + places[i][tier]);
        }
        colours[i] = std::move(piece.colours);
    });

    SceneData scene;
    scene.attributes = join_attributes(colours);
    scene.tree = Octree(size, std::move(masks));
    return scene;
}

/// The pieces of `scene` with its cell `origin` moved to zero.
std::vector<Piece> move_to_origin(const SceneData& scene, glm::ivec3 origin, Progress& progress) {
    RegionBins reached;
    const Cursor root = scene.tree.root();
    root.for_each_node(kRegionSide, [&](const Cursor& node) {
        reached.add_box(glm::max(node.low() - origin, 0), node.low() - origin + kRegionSide, 0);
    });
    const AttributeView attributes = scene.attributes.view();
    const auto fill = [&](std::size_t, Region& region) {
        root.for_each_voxel_in(
            region.low() + origin, region.high() + origin,
            [&](glm::ivec3 cell, std::uint32_t slot) { region.set(cell - origin, attributes[slot]); });
    };
    return fill_pieces(reached.sort(), fill, progress);
}

}  // namespace

SceneData build_scene(std::span<const glm::ivec3> regions, const FillRegion& fill, Progress& progress) {
    std::vector<Piece> pieces = fill_pieces(regions, fill, progress);
    const Bounds bounds = bounds_of(pieces);
    if (bounds.empty()) return {};
    if (bounds.low != glm::ivec3(0)) pieces = move_to_origin(join(std::move(pieces)), bounds.low, progress);
    SceneData scene = join(std::move(pieces));
    scene.source_from_cells[3] = glm::dvec4(bounds.low, 1);
    return scene;
}

std::vector<glm::ivec3> regions_in_box(glm::ivec3 size) {
    RegionBins bins;
    bins.add_box(glm::ivec3(0), size, 0);
    return bins.sort();
}

SceneData build_scene(std::span<const Voxel> voxels, Progress& progress) {
    if (voxels.empty()) return {};
    if (voxels.size() > kMaxVoxels)
        throw failure("{} voxels is past the limit of {}", voxels.size(), kMaxVoxels);
    Bounds bounds;
    for (const Voxel& voxel : voxels) bounds.add({voxel.cell, voxel.cell});
    using Wide = glm::vec<3, std::int64_t>;
    const Wide size = Wide(bounds.high) - Wide(bounds.low) + Wide(1);
    if (std::max({size.x, size.y, size.z}) > kMaxSide) {
        throw failure("{}x{}x{} cells is past the limit of {} per axis", size.x, size.y, size.z, kMaxSide);
    }

    // Neighbours in a file are mostly neighbours in space, so we sort only the start of each run in a region.
    RegionBins runs;
    glm::ivec3 previous(-1);
    for (std::uint32_t i = 0; i < voxels.size(); ++i) {
        const glm::ivec3 region = (voxels[i].cell - bounds.low) >> kRegionShift;
        if (std::exchange(previous, region) != region) runs.add(region, i);
    }
    const auto fill = [&](std::size_t index, Region& region) {
        runs.for_each_item(index, [&](std::size_t i) {
            for (; i < voxels.size() && region.contains(voxels[i].cell - bounds.low); ++i) {
                region.set(voxels[i].cell - bounds.low, voxels[i].attribute);
            }
        });
    };
    SceneData scene = build_scene(runs.sort(), fill, progress);
    scene.source_from_cells[3] = glm::dvec4(bounds.low, 1);
    return scene;
}

}  // namespace voxstage
