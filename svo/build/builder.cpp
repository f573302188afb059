#include "svo/build/builder.hpp"

#include <algorithm>

#include "svo/build/region_bins.hpp"
#include "svo/tree/extent.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

Node store_region(const Region& region, Store& store) {
    Children middles;
    for (std::uint32_t middle = 0; middle < 64; ++middle) {
        Children leaves;
        region.for_each_block(middle, [&](std::uint32_t bit, std::uint64_t mask, const Attribute* attributes,
                                          const Label* labels) {
            leaves.add(bit, attributes == nullptr ? store.plain_leaf(mask, {region.uniform_attribute()})
                                                  : store.leaf(mask, attributes, labels));
        });
        middles.add(middle, store.parent(leaves, 1));
    }
    return store.parent(middles, kRegionHeight);
}

}  // namespace

std::vector<SceneBuilder::Part> SceneBuilder::merge_pieces(
    std::size_t count, const std::function<void(std::size_t, Piece&)>& make) {
    std::vector<std::unique_ptr<Piece>> pieces(count);
    std::vector<Part> parts;
    const auto start = [&](std::size_t number) {
        pieces[number] = std::make_unique<Piece>();
        make(number, *pieces[number]);
    };
    parallel_in_order(count, start, [&](std::size_t number) {
        const std::unique_ptr<Piece> piece = std::move(pieces[number]);
        const RawVector<std::uint32_t> links = store_.absorb(piece->store);
        for (Part part : piece->parts) {
            if (part.node.mask != 0) part.node.link = links[part.node.link];
            parts.push_back(part);
        }
        progress_.report("building", static_cast<double>(number + 1) / static_cast<double>(count));
    });
    return parts;
}

void SceneBuilder::add_frame(std::size_t piece_count, const std::function<void(std::size_t, Piece&)>& make) {
    add_root(merge_pieces(piece_count, make));
}

std::vector<Node> SceneBuilder::draw(std::span<const glm::ivec3> regions, const FillRegion& fill) {
    // Long enough to spread a piece's fixed costs, short enough to keep all threads busy.
    const std::size_t count = regions.size();
    const std::size_t stretch = std::clamp<std::size_t>(count / 512, 1, 32);
    std::vector<std::unique_ptr<Region>> workspaces(thread_slots());
    const auto make = [&](std::size_t number, Piece& piece) {
        auto& region = workspaces[thread_slot()];
        if (!region) region = std::make_unique<Region>();
        for (std::size_t index = number * stretch; index < std::min(count, (number + 1) * stretch); ++index) {
            region->reset(regions[index] * kRegionSide);
            fill(index, *region);
            piece.parts.push_back({0, kRegionHeight, store_region(*region, piece.store)});
        }
    };
    std::vector<Node> nodes;
    nodes.reserve(count);
    for (const Part& part : merge_pieces(divide_up(count, stretch), make)) nodes.push_back(part.node);
    return nodes;
}

void SceneBuilder::add_frame(const Drawing& drawing) {
    // In the tree's order, so that neighbours in space are neighbours in memory.
    RegionBins order;
    for (std::uint32_t index = 0; index < drawing.regions.size(); ++index)
        order.add(drawing.regions[index], index);
    const std::vector<glm::ivec3> sorted = order.sort();
    const auto fill = [&](std::size_t place, Region& region) {
        order.for_each_item(place, [&](std::uint32_t index) { drawing.fill(index, region); });
    };
    std::vector<Part> parts;
    parts.reserve(sorted.size() + drawing.solids.size());
    for (const Node node : draw(sorted, fill))
        parts.push_back({region_key(sorted[parts.size()]), kRegionHeight, node});

    const SolidCube* last = nullptr;
    for (const SolidCube& cube : drawing.solids) {
        const int height = height_for_size(glm::ivec3(cube.width));
        const bool is_like_last =
            last != nullptr && last->width == cube.width && last->attribute == cube.attribute;
        parts.push_back({region_key(cube.low >> kRegionShift), height,
                         is_like_last ? parts.back().node : store_.solid({cube.attribute}, height)});
        last = &cube;
    }
    add_root(std::move(parts));
}

void SceneBuilder::add_root(std::vector<Part> parts) {
    std::ranges::sort(parts, {}, &Part::key);
    roots_.push_back(parts.empty() ? Node{} : join(parts, kTopHeight));
}

Node SceneBuilder::join(std::span<const Part> parts, int height) {
    if (parts.front().height == height) return parts.front().node;
    const auto bit_of = [&](const Part& part) { return (part.key >> 6 * (height - kRegionTiers)) % 64; };
    Children children;
    while (!parts.empty()) {
        const std::uint32_t bit = bit_of(parts.front());
        const auto end = std::ranges::upper_bound(parts, bit, {}, bit_of);
        children.add(bit, join({parts.begin(), end}, height - 1));
        parts = {end, parts.end()};
    }
    return store_.parent(children, height);
}

SceneData SceneBuilder::finish() && {
    CellBox box = enclose(store_.nodes(), roots_, kTopHeight);
    if (box.empty()) box = {glm::ivec3(0), glm::ivec3(0)};
    const int height = height_for_size(box.high);
    std::vector<std::uint32_t> ids;
    ids.reserve(roots_.size());
    for (const Node root : roots_)
        ids.push_back(store_.store_root(store_.with_height(root, kTopHeight, height), height));
    auto [nodes, attributes] = std::move(store_).pack(ids, height);

    SceneData scene;
    scene.tree = Octree::counted(std::move(nodes), ids, box);
    scene.has_labels = !attributes.labels.empty();
    scene.attributes = std::move(attributes);
    scene.source_from_cells[3] = glm::dvec4(box.low, 1);
    return scene;
}

SceneData build_scene(const Drawing& drawing, Progress& progress) {
    SceneBuilder builder(progress);
    builder.add_frame(drawing);
    SceneData scene = std::move(builder).finish();
    return drawing.solids.empty() ? realigned(std::move(scene), progress) : scene;
}

SceneData realigned(SceneData scene, Progress& progress) {
    if (scene.tree.box().low == glm::ivec3(0)) return scene;
    RegionBins reached;
    const Cursor root = scene.tree.root();
    root.for_each_node(kRegionSide, [&](const Cursor& node) {
        reached.add_box(glm::max(node.low(), 0), glm::min(node.low() + kRegionSide, scene.tree.size()), 0);
    });
    const AttributeView attributes = scene.attributes.view();
    const auto fill = [&](std::size_t, Region& region) {
        root.for_each_voxel_in(region.low(), region.high(), [&](glm::ivec3 cell, std::uint32_t slot) {
            region.set_labelled(cell, {attributes[slot], scene.attributes.label(slot)});
        });
    };
    SceneBuilder builder(progress);
    builder.add_frame({reached.sort(), fill});
    SceneData moved = std::move(builder).finish();
    scene.tree = std::move(moved.tree);
    scene.attributes = std::move(moved.attributes);
    return scene;
}

SceneData build_scene(std::span<const Voxel> voxels, Progress& progress) {
    if (voxels.empty()) return {};
    if (voxels.size() > UINT32_MAX)
        throw failure("a list of {} voxels is past the limit of {}", voxels.size(), UINT32_MAX);
    glm::ivec3 low = voxels.front().cell;
    glm::ivec3 last = low;
    for (const Voxel& voxel : voxels) {
        low = glm::min(low, voxel.cell);
        last = glm::max(last, voxel.cell);
    }
    require_within_limit(glm::dvec3(last) - glm::dvec3(low) + 1.0);

    // Neighbours in a file are mostly neighbours in space, so we sort only the start of each run in a region.
    RegionBins runs;
    glm::ivec3 previous(-1);
    for (std::uint32_t i = 0; i < voxels.size(); ++i) {
        const glm::ivec3 region = (voxels[i].cell - low) >> kRegionShift;
        if (std::exchange(previous, region) != region) runs.add(region, i);
    }
    const auto fill = [&](std::size_t index, Region& region) {
        runs.for_each_item(index, [&](std::size_t i) {
            for (; i < voxels.size() && region.contains(voxels[i].cell - low); ++i)
                region.set(voxels[i].cell - low, voxels[i].attribute);
        });
    };
    SceneData scene = build_scene(runs.sort(), fill, progress);
    scene.source_from_cells[3] = glm::dvec4(low, 1);
    return scene;
}

std::vector<glm::ivec3> regions_in_box(glm::ivec3 size) {
    RegionBins bins;
    bins.add_box(glm::ivec3(0), size, 0);
    return bins.sort();
}

void require_within_limit(glm::dvec3 size) {
    if (std::max({size.x, size.y, size.z}) > kMaxSide)
        throw failure("{:.0f}x{:.0f}x{:.0f} cells is past the limit of {} per axis", size.x, size.y, size.z,
                      kMaxSide);
}

}  // namespace voxstage
