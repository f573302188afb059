#include "svo/io/scene_io.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "svo/build/builtin/builtin.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/core/import.hpp"
#include "svo/io/core/input_file.hpp"
#include "svo/io/core/text.hpp"
#include "svo/io/minecraft/files/level.hpp"
#include "svo/scene/material.hpp"
#include "svo/scene/repack.hpp"
#include "svo/util/error_context.hpp"
#include "svo/util/output_file.hpp"

namespace voxstage {
namespace {

template <Parser parse>
SceneData whole(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return parse(WholeFile(path).bytes(), options, progress);
}

template <StreamParser parse>
SceneData streamed(const std::filesystem::path& path, const LoadOptions& options, Progress& progress) {
    return parse(InputFile(path), options, progress);
}

constexpr OptionUse kMeshOptions{.resolution = true, .voxel_size = true, .solid = true};
constexpr OptionUse kCloudOptions{.resolution = true, .voxel_size = true};
constexpr OptionUse kBlockOptions{.blocks = true};

constexpr Format kWorld{"level.dat", UpAxis::y, read_world, nullptr, {.blocks = true, .dimension = true}};

constexpr std::array kFormats{
    Format{".svo", UpAxis::z, whole<read_svo>, write_svo, {.up = false}},
    Format{".vox", UpAxis::z, whole<read_vox>, write_vox, {.palette = true}},
    Format{".txt", UpAxis::z, streamed<read_txt>, write_txt},
    Format{".binvox", UpAxis::y, streamed<read_binvox>},
    Format{".qb", UpAxis::y, streamed<read_qb>},
    Format{".schem", UpAxis::y, whole<read_schem>, nullptr, kBlockOptions},
    Format{".schematic", UpAxis::y, whole<read_schem>, nullptr, kBlockOptions},
    Format{".litematic", UpAxis::y, whole<read_litematic>, nullptr, kBlockOptions},
    Format{".nbt", UpAxis::y, whole<read_structure>, nullptr, kBlockOptions},
    Format{".mca", UpAxis::y, read_region, nullptr, kBlockOptions},
    Format{".npy", UpAxis::z, streamed<read_npy>, write_npy, {.threshold = true}},
    Format{".vdb", UpAxis::y, whole<read_vdb>, nullptr, {.grid = true, .threshold = true}},
    Format{".obj", UpAxis::y, read_mesh, nullptr, kMeshOptions},
    Format{".stl", UpAxis::z, read_mesh, nullptr, kMeshOptions},
    Format{".gltf", UpAxis::y, read_mesh, nullptr, kMeshOptions},
    Format{".glb", UpAxis::y, read_mesh, nullptr, kMeshOptions},
    Format{".ply", UpAxis::y, read_ply, write_ply, kMeshOptions, write_source_ply},
    Format{".las", UpAxis::z, read_las, nullptr, kCloudOptions},
    Format{".laz", UpAxis::z, read_las, nullptr, kCloudOptions},
    Format{".xyz", UpAxis::z, streamed<read_xyz>, nullptr, kCloudOptions},
    Format{".pts", UpAxis::z, streamed<read_pts>, nullptr, kCloudOptions},
};

std::string list_extensions(bool writable_only) {
    std::string list;
    for (const Format& format : kFormats) {
        if (writable_only && format.write == nullptr) continue;
        list.append(list.empty() ? "" : " ").append(format.extension);
    }
    return list;
}

void warn_of_unused_options(const std::string& source, const LoadOptions& options, OptionUse uses,
                            Progress& progress) {
    std::string flags;
    const auto add = [&](const char* flag) { flags.append(flags.empty() ? "" : ", ").append(flag); };
    const bool has_resolution =
        options.resolution_was_given || options.resolution != LoadOptions().resolution;
    if (has_resolution && !uses.resolution) add("--resolution");
    if (options.voxel_size && !uses.voxel_size) add("--voxel-size");
    if (options.up && !uses.up) add("--up");
    if (options.solid && !uses.solid) add("--solid");
    if (!options.grid.empty() && !uses.grid) add("--grid");
    if (options.threshold != LoadOptions().threshold && !uses.threshold) add("--threshold");
    if (options.block_cells && !uses.blocks) add("--block-cells");
    if (!options.resource_packs.empty() && !uses.blocks) add("--resource-pack");
    if (options.area && !uses.blocks) add("--area");
    if (options.heights && !uses.blocks) add("--heights");
    if (!options.dimension.empty() && !uses.dimension) add("--dimension");
    if (!uses.palette && std::ranges::any_of(options.materials, [](const MaterialChoice& one) {
            return one.entry.index() == 0;
        }))
        add("--material by number (name a colour, as RRGGBB)");
    if (!flags.empty()) progress.warn(fmt::format("{}: this kind of scene ignores {}", source, flags));
}

SceneData read_source(const std::string& source, LoadOptions options, Progress& progress) {
    if (constexpr std::string_view kPrefix = "builtin:"; source.starts_with(kPrefix)) {
        if (options.voxel_size) throw wrong_call("a built-in scene takes --resolution, not --voxel-size");
        warn_of_unused_options(source, options, {.resolution = true, .up = false}, progress);
        return build_builtin(source.substr(kPrefix.size()), options.resolution, options.gpu_memory, progress);
    }
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(source, ignored);
    if (!is_folder) require_file(source);
    const Format* format = is_folder ? &kWorld : find_format(source);
    if (const std::string name = lower_case(source);
        !is_folder && (name.ends_with(".mcworld") || name.ends_with(".mcstructure")))
        minecraft::refuse_bedrock();
    if (format == nullptr)
        throw failure("unknown kind of file; these can be read: {}, and a Minecraft world's folder",
                      readable_extensions());
    warn_of_unused_options(source, options, format->uses, progress);
    options.up = options.up.value_or(format->up);
    return format->read(source, options, progress);
}

SceneData choose_materials(SceneData scene, const LoadOptions& options, Progress& progress) {
    for (const auto& [entry, material] : options.materials) {
        const Attribute* colour = std::get_if<Attribute>(&entry);
        if (colour != nullptr && !give_material(scene, *colour, material))
            progress.warn(
                fmt::format("--material: no voxel has the colour {:02x}{:02x}{:02x}; the viewer's Pixel "
                            "panel shows a voxel's",
                            colour->r, colour->g, colour->b));
    }
    return scene;
}

SceneData choose_frames(SceneData scene, const LoadOptions& options) {
    if (!options.scene_frame) return scene;
    scene = showing_frame(std::move(scene), *options.scene_frame);
    return options.animate ? scene : still_of(std::move(scene));
}

}  // namespace

const Format* find_format(const std::filesystem::path& path) {
    if (lower_case(path.filename().string()) == kWorld.extension) return &kWorld;
    const std::string extension = lower_case(path.extension().string());
    for (const Format& format : kFormats) {
        if (format.extension == extension) return &format;
    }
    return nullptr;
}

std::string readable_extensions() {
    return list_extensions(false);
}

std::string writable_extensions() {
    return list_extensions(true);
}

void require_writable(const std::filesystem::path& path) {
    const Format* format = find_format(path);
    if (format == nullptr || format->write == nullptr) {
        throw wrong_call("{}: scenes can be written as {}", path.string(), writable_extensions());
    }
}

SceneData load_scene(const std::string& source, const LoadOptions& options, Progress& progress) {
    for (const auto& [entry, material] : options.materials) {
        const int* index = std::get_if<int>(&entry);
        if (index != nullptr && (*index < 1 || *index > 255))
            throw wrong_call("--material: a palette has the entries 1 to 255, not {}", *index);
        if (const std::string fault = find_fault({&material, 1}); !fault.empty())
            throw wrong_call("--material: {}", fault);
    }
    try {
        return with_context(source, [&] {
            return choose_frames(choose_materials(read_source(source, options, progress), options, progress),
                                 options);
        });
    } catch (const std::bad_alloc&) {
        throw failure("{}: out of memory", source);
    }
}

void save_scene(const SceneData& scene, const std::filesystem::path& path, Progress& progress, Space space) {
    require_writable(path);
    const Format& format = *find_format(path);
    auto write = space == Space::source ? format.write_in_source_space : format.write;
    if (write == nullptr) {
        progress.warn(fmt::format("{}: this kind of file is written in cells, and ignores --source-space",
                                  path.string()));
        write = format.write;
    }
    if (scene.tree.roots().size() > 1 && write != write_svo) {
        progress.warn(
            fmt::format("{}: the animation is left out, and frame {} is written; .svo holds every frame",
                        path.string(), scene.tree.shown()));
    }
    const auto is_plain = [](const Material& material) {
        return material.kind == MaterialKind::diffuse && material.emission == 0;
    };
    if (write != write_svo && write != write_vox && !std::ranges::all_of(scene.materials, is_plain))
        progress.warn(
            fmt::format("{}: glass, metal and glow are left out; .svo and .vox hold them", path.string()));
    if (write != write_svo && write != write_npy && scene.has_labels)
        progress.warn(fmt::format("{}: the labels are left out; .svo and .npy hold them", path.string()));
    OutputFile file(path);
    write(scene, file, progress);
    file.commit();
}

}  // namespace voxstage
