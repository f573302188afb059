// Writes the .svo format, which docs/svo-format.md specifies.

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/native/svo_voxels.hpp"
#include "svo/scene/repack.hpp"

namespace voxstage {
namespace {

using svo::pack_section;

std::string pack_description(const SceneData& scene) {
    std::string head;
    append_values(head, scene.tree.size(), scene.tree.roots().front().voxel_count, scene.source_from_cells);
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
    if (!scene.attributes.per_voxel) {
        for (const Attribute attribute : scene.attributes.table.span()) append_values(palette, attribute);
    }
    return pack_section("HEAD", head) + pack_section("MATL", materials) + pack_section("CAMS", cameras) +
           pack_section("PALT", palette);
}

/// The sections that most scenes do without.
std::string pack_extras(const SceneData& scene) {
    std::string blocks, scattering, look;
    if (scene.blocks) {
        append_values(blocks, scene.blocks->cells);
        for (const std::string& name : scene.blocks->names) append_string(blocks, name);
    }
    if (std::ranges::any_of(scene.materials, [](const Material& m) { return m.scattering > 0; })) {
        for (const Material& m : scene.materials) append_values(scattering, m.scattering);
    }
    if (scene.look) append_values(look, *scene.look);
    const auto unless_empty = [](std::string_view tag, const std::string& content) {
        return content.empty() ? content : pack_section(tag, content);
    };
    return unless_empty("BLKS", blocks) + unless_empty("MIST", scattering) + unless_empty("LOOK", look);
}

}  // namespace

void write_svo(const SceneData& scene, OutputFile& file, Progress& progress) {
    progress.report("writing", 0);
    const SceneData alone = packed(scene);
    file.write(svo::file_start() + pack_description(alone) + pack_extras(alone));
    svo::write_arrays(alone, file, progress);
    file.write(pack_section("DONE", ""));
    progress.report("writing", 1);
}

}  // namespace voxstage
