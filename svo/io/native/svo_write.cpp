// Writes the .svo format, which docs/svo-format.md specifies.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/native/svo_brick.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "svo/util/output_file.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

using svo::pack_section;

std::string pack_brick(const SceneData& scene, const Cursor& root) {
    const AttributeView attributes = scene.attributes.view();
    std::string colours;
    const std::string nodes = svo::encode_brick(root, svo::kBrickSide, [&](const Cursor& leaf) {
        if (attributes.per_voxel) svo::append_leaf_values(colours, leaf, attributes.table);
        if (attributes.indices != nullptr) svo::append_leaf_values(colours, leaf, attributes.indices);
    });
    return pack_section("BRIK", nodes) + (colours.empty() ? "" : pack_section("COLR", colours));
}

void write_tree(const SceneData& scene, OutputFile& file, Progress& progress) {
    std::vector<Cursor> bricks;
    const auto list_brick = [&](const Cursor& root) { bricks.push_back(root); };
    file.write(pack_section("TREE", svo::encode_brick(scene.tree.root(), kMaxSide, list_brick)));

    const std::size_t batch_size = 8 * thread_count();
    for (std::size_t first = 0; first < bricks.size(); first += batch_size) {
        progress.report("writing", static_cast<double>(first) / static_cast<double>(bricks.size()));
        std::vector<std::string> batch(std::min(batch_size, bricks.size() - first));
        parallel_for(batch.size(), [&](std::size_t i) { batch[i] = pack_brick(scene, bricks[first + i]); });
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
