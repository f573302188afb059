// Writes the .svo format, which docs/svo-format.md specifies.

#include <numeric>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/voxel_formats.hpp"
#include "svo/io/native/svo_brick.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "svo/util/output_file.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using svo::pack_section;

/// A brick of an Octree, and the indices of the bricks or voxels in its cells.
struct Subtree {
    svo::Tiers tiers;
    std::size_t first_cell = 0;
    std::size_t cell_count = 1;
};

/// Copies the brick under a node. Tiers count from the file's root, which is always 65,536 cells wide: a
/// smaller tree hangs from it by a chain of first children.
Subtree copy_brick(const Octree& tree, int root_tier, std::size_t root) {
    Subtree brick{.tiers = {}, .first_cell = root};
    int tier = root_tier - (kMaxTiers - tree.tiers());
    for (std::vector<std::uint64_t>& masks : brick.tiers) {
        if (tier++ < 0) {
            masks = {1};
            continue;
        }
        const std::size_t first = tree.tier_begin(tier - 1) + brick.first_cell;
        const std::size_t last = first + brick.cell_count - 1;
        masks.assign(&tree.masks()[first], &tree.masks()[last] + 1);
        brick.first_cell = tree.links()[first] - (tier < tree.tiers() ? tree.tier_begin(tier) : 0);
        brick.cell_count = tree.links()[last] + count_bits(tree.masks()[last]) - tree.links()[first];
    }
    return brick;
}

std::string pack_brick(const SceneData& scene, std::size_t index) {
    const Subtree source = copy_brick(scene.tree, svo::kBrickTiers, index);
    const svo::ReorderedBrick brick(source.tiers, svo::BitOrder::morton);
    std::string sections = pack_section("BRIK", svo::encode_brick(brick.tiers()));
    if (scene.attributes.table.size() == 1) return sections;

    const AttributeView attributes = scene.attributes.view();
    std::string colours(source.cell_count * (attributes.per_voxel ? sizeof(Attribute) : 1), 0);
    if (attributes.per_voxel) {
        brick.move_values<std::uint32_t>(attributes.table + source.first_cell, colours.data());
    } else {
        brick.move_values<std::uint8_t>(attributes.indices + source.first_cell, colours.data());
    }
    return sections + pack_section("COLR", colours);
}

void write_tree(const SceneData& scene, OutputFile& file, Progress& progress) {
    const Subtree source = copy_brick(scene.tree, 0, 0);
    const svo::ReorderedBrick top(source.tiers, svo::BitOrder::morton);
    file.write(pack_section("TREE", svo::encode_brick(top.tiers())));

    std::vector<std::uint32_t> in_memory(source.cell_count);
    std::vector<std::uint32_t> in_file(source.cell_count);
    std::iota(in_memory.begin(), in_memory.end(), 0);
    top.move_values<std::uint32_t>(in_memory.data(), in_file.data());

    const std::size_t batch_size = 8 * thread_count();
    for (std::size_t first = 0; first < in_file.size(); first += batch_size) {
        progress.report("writing", static_cast<double>(first) / static_cast<double>(in_file.size()));
        std::vector<std::string> batch(std::min(batch_size, in_file.size() - first));
        parallel_for(batch.size(), [&](std::size_t i) { batch[i] = pack_brick(scene, in_file[first + i]); });
        for (const std::string& sections : batch) file.write(sections);
    }
}

std::string pack_description(const SceneData& scene) {
    std::string head;
    append_values(head, scene.tree.size(), scene.tree.voxel_count(), scene.source_from_cells);
    std::string materials;
    for (const Material& m : scene.materials) {
        append_values(materials, std::uint32_t(m.kind), m.weight, m.roughness, m.ior, m.density, m.emission);
    }
    std::string cameras;
    for (const SceneCamera& camera : scene.cameras) {
        append_string(cameras, camera.name);
        append_values(cameras, camera.eye, camera.target, camera.fov_degrees, camera.ortho_height);
    }
    std::string palette;
    if (!scene.attributes.view().per_voxel) {
        for (const Attribute attribute : scene.attributes.table) append_values(palette, attribute);
    }
    return pack_section("HEAD", head) + pack_section("MATL", materials) + pack_section("CAMS", cameras) +
           pack_section("PALT", palette);
}

}  // namespace

void write_svo(const SceneData& scene, OutputFile& file, Progress& progress) {
    file.write(svo::file_start() + pack_description(scene));
    if (scene.tree.voxel_count() > 0) write_tree(scene, file, progress);
    file.write(pack_section("DONE", ""));
    progress.report("writing", 1);
}

}  // namespace voxstage
