// Writes a MagicaVoxel file: a model for each occupied cube of 256 cells, under one group.

#include <glm/common.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/vox/quantise.hpp"
#include "svo/io/vox/vox_file.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {
namespace {

constexpr int kPaletteEntries = 255;
constexpr int kWorldSide = 2000;  // Of MagicaVoxel's editor, which is centred on the origin.
constexpr std::uint64_t kMaxFileBytes = INT32_MAX;

template <class... T>
std::string values(const T&... numbers) {
    std::string bytes;
    append_values(bytes, numbers...);
    return bytes;
}

std::string dict(const vox::Properties& properties = {}) {
    std::string bytes = values(static_cast<int>(properties.size()));
    for (const auto& [key, value] : properties) {
        append_string(bytes, key);
        append_string(bytes, value);
    }
    return bytes;
}

std::string chunk(const std::string& id, const std::string& content) {
    return id + values(static_cast<int>(content.size()), 0) + content;
}

std::string transform_chunk(int id, int child, int layer, const vox::Properties& frame) {
    constexpr int kReserved = -1;
    return chunk("nTRN", values(id) + dict() + values(child, kReserved, layer, 1) + dict(frame));
}

/// Writes the SIZE and XYZI chunks, and returns each model's pivot.
std::vector<glm::ivec3> write_models(const SceneData& scene, const Quantiser& colours, OutputFile& file,
                                     Progress& progress) {
    std::vector<glm::ivec3> pivots;
    glm::ivec3 corner(0);
    glm::ivec3 size(1);
    std::string voxels;
    const auto finish_model = [&] {
        file.write(chunk("SIZE", values(size)));
        file.write(chunk("XYZI", values(static_cast<int>(voxels.size() / 4)) + voxels));
        pivots.push_back(corner + size / 2);
        voxels.clear();
        size = glm::ivec3(1);
    };

    // A model is a node of the tree, so its voxels come one after another.
    const AttributeView attributes = scene.attributes.view();
    std::uint64_t written = 0;
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t slot) {
        const glm::ivec3 inside = (cell + scene.tree.box().low) & (vox::kMaxModelSide - 1);
        if (cell - inside != corner && !voxels.empty()) {
            finish_model();
            progress.report("writing", double(written) / double(scene.tree.voxel_count()));
        }
        corner = cell - inside;
        size = glm::max(size, inside + 1);
        append_values(voxels, glm::vec<4, std::uint8_t>(inside, colours.index_of(attributes[slot]) + 1));
        ++written;
    });
    finish_model();
    return pivots;
}

void write_graph(const std::vector<glm::ivec3>& pivots, glm::ivec3 origin, OutputFile& file) {
    const int count = static_cast<int>(pivots.size());
    std::string group = values(1) + dict() + values(count);
    for (int model = 0; model < count; ++model) append_values(group, 2 + 2 * model);
    file.write(transform_chunk(0, 1, -1, {}) + chunk("nGRP", group));
    for (int model = 0; model < count; ++model) {
        const glm::ivec3 t = pivots[model] - origin;
        const int shape = 3 + 2 * model;
        file.write(transform_chunk(shape - 1, shape, 0, {{"_t", fmt::format("{} {} {}", t.x, t.y, t.z)}}));
        file.write(chunk("nSHP", values(shape) + dict() + values(1, model) + dict()));
    }
    file.write(chunk("LAYR", values(0) + dict() + values(-1)));
}

void write_palette(const SceneData& scene, const std::vector<Attribute>& palette, OutputFile& file) {
    std::string rgba;
    for (const Attribute entry : palette) append_values(rgba, entry.r, entry.g, entry.b, std::uint8_t{255});
    rgba.resize(256 * 4);
    file.write(chunk("RGBA", rgba));
    for (int index = 1; index <= std::ssize(palette); ++index) {
        const Material& material = scene.materials[palette[index - 1].material];
        if (material != Material{})
            file.write(chunk("MATL", values(index) + dict(vox::describe_material(material))));
    }
}

void require_size(std::uint64_t bytes, const OutputFile& file) {
    if (bytes <= kMaxFileBytes) return;
    throw failure(
        "{}: this would take {}, and a .vox file holds at most 2 GB, or about 500 million voxels; use .svo",
        file.path().string(), format_bytes(static_cast<double>(bytes)));
}

}  // namespace

void write_vox(const SceneData& scene, OutputFile& file, Progress& progress) {
    require_size(4 * scene.tree.voxel_count(), file);
    progress.report("writing", 0);
    const Quantiser colours(scene, kPaletteEntries);
    if (!colours.is_exact()) {
        progress.warn(fmt::format("{}: colours were reduced to the {} that a .vox file holds",
                                  file.path().string(), kPaletteEntries));
    }
    const glm::ivec3 size = scene.tree.size();
    if (std::max({size.x, size.y, 2 * size.z}) > kWorldSide) {
        progress.warn(fmt::format("{}: MagicaVoxel may show only {}x{}x{} cells of this scene",
                                  file.path().string(), kWorldSide, kWorldSide, kWorldSide / 2));
    }

    constexpr int kVersion = 150;
    const std::string start = "VOX " + values(kVersion) + chunk("MAIN", "");
    const glm::ivec3 origin(size.x / 2, size.y / 2, 0);
    file.write(start);
    write_graph(write_models(scene, colours, file, progress), origin, file);
    write_palette(scene, colours.palette(), file);
    for (int slot = 0; slot < std::min<std::ptrdiff_t>(std::ssize(scene.cameras), vox::kCameraSlots);
         ++slot) {
        file.write(chunk("rCAM", values(slot) + dict(vox::describe_camera(scene.cameras[slot], origin))));
    }

    const std::uint64_t bytes = file.stream().tellp();
    require_size(bytes, file);
    file.stream().seekp(std::ssize(start) - 4);
    file.write(values(static_cast<int>(bytes - start.size())));
    progress.report("writing", 1);
}

}  // namespace voxstage
