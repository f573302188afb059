// A libFuzzer program for the parser that $VOXSTAGE_FUZZ names. See docs/formats.md.

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <map>

#include <sys/mman.h>
#include <unistd.h>

#include "app/files/camera_path.hpp"
#include "app/files/ray_csv.hpp"
#include "svo/build/voxelizer.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/mesh/mesh_file.hpp"
#include "svo/io/minecraft/block_scene.hpp"
#include "svo/io/minecraft/files/chunk.hpp"
#include "svo/io/minecraft/files/numbered.hpp"
#include "svo/io/minecraft/files/palette.hpp"
#include "svo/io/minecraft/files/unpack.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "svo/io/points/las.hpp"
#include "svo/io/volume/vdb_file.hpp"
#include "svo/scene/repack.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace {

using namespace voxstage;

/// The path of a file in memory that now holds `bytes`.
std::filesystem::path file_of(std::string_view bytes) {
    static const int file = memfd_create("input", 0);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        std::abort();
    return fmt::format("/proc/self/fd/{}", file);
}

template <StreamParser parse>
SceneData streamed(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    return parse(InputFile::in_memory(std::string(bytes)), options, progress);
}

SceneData read_rays(const InputFile& file, const LoadOptions& /*options*/, Progress& /*progress*/) {
    RayCsvParser parser(file);
    for (PreciseRay ray; parser.next(ray);) continue;
    return {};
}

/// A path that is accepted must give a camera at every frame.
SceneData read_camera(std::string_view bytes, const LoadOptions& /*options*/, Progress& /*progress*/) {
    const CameraPath path = read_camera_path(file_of(bytes));
    for (const Keyframe& key : path.keyframes) {
        const Camera camera = path.at(key.frame - 0.5);
        const glm::dvec3 sum = camera.eye + camera.target;
        if (!std::isfinite(sum.x + sum.y + sum.z + camera.fov_degrees + camera.ortho_height)) std::abort();
    }
    return {};
}

SceneData read_small_las(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    return parse_las(InputFile::in_memory(std::string(bytes)), file_of(bytes), options, progress);
}

/// Our walk over each grid and then, in a build that has it, OpenVDB on the first.
SceneData check_and_read_vdb(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    for (const vdb::Grid& grid : vdb::parse_file(bytes).grids) vdb::check_tree(grid);
    return read_vdb(bytes, options, progress);
}

/// Models lie, as it were, in a folder with a material library and an image, so that those are reached too.
const std::filesystem::path& model_folder() {
    static const struct Folder {
        std::filesystem::path path =
            std::filesystem::temp_directory_path() / fmt::format("voxstage-fuzz-{}", getpid());
        Folder() {
            std::filesystem::create_directory(path);
            std::ofstream(path / "a.pgm") << "P5 40 20 255 " << std::string(800, 'x');
            std::ofstream(path / "a.mtl") << "newmtl m\nmap_Kd a.pgm\nmap_d -clamp on a.pgm\n";
        }
        ~Folder() { std::filesystem::remove_all(path); }
    } folder;
    return folder.path;
}

SceneData voxelize_small(Mesh mesh, std::size_t seed, const LoadOptions& options, Progress& progress) {
    return voxelize(std::move(mesh),
                    {.resolution = seed % 8 == 0 ? 70 : 9, .up = options.up, .solid = seed % 3 == 0},
                    progress);
}

template <Mesh (*parse)(MeshFile&)>
SceneData read_small_mesh(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    MeshFile file(InputFile::in_memory(std::string(bytes)), model_folder() / "a", bytes.size() % 3 == 0,
                  progress);
    return voxelize_small(parse(file), bytes.size(), options, progress);
}

/// What follows a form feed is the model's material library.
SceneData read_obj_and_mtl(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    const std::size_t split = std::min(bytes.find('\f'), bytes.size());
    std::filesystem::remove(model_folder() / "b.mtl");
    if (split < bytes.size()) std::ofstream(model_folder() / "b.mtl") << bytes.substr(split);
    return read_small_mesh<parse_obj>(bytes.substr(0, split), options, progress);
}

SceneData read_texture(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    Mesh mesh;
    mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    mesh.triangles = {{.vertices = {0, 1, 2}}};
    mesh.uvs = {{-0.2, 0.1}, {0.7, 0.3}, {0.1, 1.05}};
    mesh.triangle_uvs = {{0, 1, 2}};
    const auto texture =
        open_texture("image", InputFile::in_memory(std::string(bytes)), TextureRole(bytes.size() % 2));
    constexpr int kLargestQuickLevel = 10;
    if (texture->level_for(1) > kLargestQuickLevel) return {};
    mesh.surfaces[0].colour_map = {.texture = texture,
                                   .wrap = {Wrap(bytes.size() % 3), Wrap(bytes.size() / 3 % 3)}};
    return voxelize_small(std::move(mesh), bytes.size(), options, progress);
}

SceneData read_mca(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    return read_region(file_of(bytes), {.block_cells = bytes.size() % 4 == 1 ? 4 : 1}, progress);
}

/// The NBT of a chunk, which few changes to a compressed region would reach.
SceneData read_chunk(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    minecraft::BlockImport import({.block_cells = bytes.size() % 4 == 1 ? 16 : 1}, true, progress);
    minecraft::Chunk chunk = minecraft::Chunk::parse(bytes, import.grid.bounds());
    chunk.place = {};
    const bool is_numbered = chunk.is_numbered;
    std::move(chunk).put_into(import.grid);
    if (is_numbered) join_neighbours(import.grid);
    return std::move(import).build();
}

SceneData read_level(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    std::ofstream(model_folder() / "level.dat") << bytes;
    std::ofstream(model_folder() / "r.0.0.mca").flush();
    return read_world(model_folder(), options, progress);
}

SceneData dress_blocks(const std::filesystem::path& pack, Progress& progress) {
    minecraft::BlockImport import({.resource_packs = {pack}}, false, progress);
    int x = 0;
    for (const minecraft::StateNumber state : numbers_of({"stone", "fern[a=1,b=true]"}, import.grid.states))
        import.grid.put({x++, 0, 0}, state);
    return std::move(import).build();
}

SceneData read_zip(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    return dress_blocks(file_of(bytes), progress);
}

/// The files of a pack, with form feeds between them.
SceneData read_pack(std::string_view bytes, const LoadOptions& /*options*/, Progress& progress) {
    for (const char* name : {"blockstates/fern.json", "models/block/a.json", "models/block/b.json",
                             "textures/block/stone.png.mcmeta", "textures/block/stone.png"}) {
        const std::filesystem::path path = model_folder() / "assets/minecraft" / name;
        const std::size_t size =
            path.extension() == ".png" ? bytes.size() : std::min(bytes.find('\f'), bytes.size());
        create_directories(path.parent_path());
        std::ofstream(path) << bytes.substr(0, size);
        bytes.remove_prefix(std::min(size + 1, bytes.size()));
    }
    return dress_blocks(model_folder(), progress);
}

Parser chosen_parser() {
    static const Parser chosen = [] {
        const std::map<std::string_view, Parser> parsers{{"binvox", streamed<read_binvox>},
                                                         {"camera", read_camera},
                                                         {"chunk", read_chunk},
                                                         {"gltf", read_small_mesh<parse_gltf>},
                                                         {"las", read_small_las},
                                                         {"level", read_level},
                                                         {"litematic", read_litematic},
                                                         {"mca", read_mca},
                                                         {"nbt", read_structure},
                                                         {"obj", read_obj_and_mtl},
                                                         {"npy", streamed<read_npy>},
                                                         {"pack", read_pack},
                                                         {"ply", read_small_mesh<parse_ply>},
                                                         {"pts", streamed<read_pts>},
                                                         {"qb", streamed<read_qb>},
                                                         {"rays", streamed<read_rays>},
                                                         {"schem", read_schem},
                                                         {"stl", read_small_mesh<parse_stl>},
                                                         {"svo", read_svo},
                                                         {"texture", read_texture},
                                                         {"txt", streamed<read_txt>},
                                                         {"vdb", check_and_read_vdb},
                                                         {"vox", read_vox},
                                                         {"xyz", streamed<read_xyz>},
                                                         {"zip", read_zip}};
        const char* name = std::getenv("VOXSTAGE_FUZZ");
        if (name != nullptr && parsers.contains(name)) return parsers.at(name);
        fmt::print(stderr, "Set VOXSTAGE_FUZZ to one of:\n");
        for (const auto& entry : parsers) fmt::print(stderr, "  {}\n", entry.first);
        std::exit(2);
    }();
    return chosen;
}

/// What the renderer relies on.
void check(const SceneData& scene) {
    constexpr std::uint64_t kQuickCount = 1 << 16;
    if (scene.tree.voxel_count() > kQuickCount) return;
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t voxel) {
        const glm::ivec3 room = scene.tree.size() - cell;
        if (std::min({room.x, room.y, room.z}) <= 0) std::abort();
        if (scene.attributes.view()[voxel].material >= scene.materials.size()) std::abort();
    });
}

void mutate(std::string& bytes) {
    const std::size_t size = bytes.size();
    bytes.resize(size + 64);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), size, bytes.size()));
}

/// Changes the content of one section and packs it again, since no other change gets past the checksums.
std::string mutate_section(std::string_view file, unsigned seed) {
    constexpr std::array kTags{"HEAD", "MATL", "CAMS", "PALT", "TREE", "BRIK", "COLR", "GRID",
                               "ROOT", "NODE", "SLOT", "LABL", "BLKS", "MIST", "LOOK"};
    const svo::Sections sections(file);
    std::vector<std::pair<const char*, std::string_view>> candidates;
    for (const char* tag : kTags) {
        for (const std::string_view section : sections.all(tag)) candidates.emplace_back(tag, section);
    }
    if (candidates.empty()) throw failure("no known section");
    const auto [tag, section] = candidates[seed % candidates.size()];
    std::string content = svo::unpack_section(section, svo::kMaxSmallSection);
    mutate(content);
    return std::string(file).replace(section.data() - file.data(), section.size(),
                                     svo::pack_section(tag, content));
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    const std::string_view file(data, size);
    try {
        std::string changed;
        if (chosen_parser() == read_svo) changed = mutate_section(file, seed / 8);
        if (file.starts_with("\x1F\x8B")) changed = minecraft::unpack_file(file);
        // One time in eight, the container itself is what changes.
        if (seed % 8 != 0 && !changed.empty() && changed.size() <= max_size)
            return changed.copy(data, max_size);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a broken container is changed as it is.
    }
    return LLVMFuzzerMutate(data, size, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const ThreadLimit one_thread(1);  // Keeps coverage repeatable.
    LoadOptions options;
    options.up = size % 2 == 0 ? UpAxis::z : UpAxis::y;
    options.animate = size % 3 != 0;
    Progress progress;
    try {
        const SceneData scene = chosen_parser()({data, size}, options, progress);
        check(scene);
        const auto frames = static_cast<int>(scene.tree.roots().size());
        if (frames > 1) check(still_of(showing_frame(scene, frames - 1)));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    }
    return 0;
}
