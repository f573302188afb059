// A libFuzzer program for the parser that $VOXSTAGE_FUZZ names. See docs/formats.md.

#include <cstdlib>
#include <sstream>

#include "app/files/ray_csv.hpp"
#include "svo/build/voxelizer.hpp"
#include "svo/io/core/formats.hpp"
#include "svo/io/mesh/check.hpp"
#include "svo/io/minecraft/nbt.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "svo/util/error.hpp"
#include "svo/util/parallel.hpp"

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t max_size);

namespace {

using namespace voxstage;

SceneData read_rays(std::string_view bytes, const LoadOptions& /*options*/, Progress& /*progress*/) {
    std::istringstream stream{std::string(bytes)};
    RayCsvParser parser(stream);
    for (PreciseRay ray; parser.next(ray);) continue;
    return {};
}

SceneData read_small_ply(std::string_view bytes, const LoadOptions& options, Progress& progress) {
    Mesh mesh = parse_ply(bytes, {}, progress);
    return voxelize(
        std::move(mesh),
        {.resolution = bytes.size() % 8 == 0 ? 70 : 9, .up = options.up, .solid = bytes.size() % 3 == 0},
        progress);
}

/// What stands between a file and Assimp.
SceneData check_mesh(std::string_view bytes, const LoadOptions& /*options*/, Progress& /*progress*/) {
    const char* extension = bytes.size() % 2 == 0 ? ".stl" : ".obj";
    if (bytes.starts_with('{')) extension = ".gltf";
    if (bytes.starts_with("glTF")) extension = ".glb";
    check_mesh_file(bytes, extension);
    return {};
}

Parser chosen_parser() {
    static const Parser chosen = [] {
        const std::map<std::string_view, Parser> parsers{
            {"binvox", read_binvox}, {"litematic", read_litematic},
            {"mesh", check_mesh},    {"npy", read_npy},
            {"ply", read_small_ply}, {"qb", read_qb},
            {"rays", read_rays},     {"schem", read_schem},
            {"svo", read_svo},       {"txt", read_txt},
            {"vox", read_vox}};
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
    constexpr std::array kTags{"HEAD", "MATL", "CAMS", "PALT", "TREE", "BRIK", "BRIK", "COLR"};
    const svo::Sections sections(file);
    const char* tag = kTags[seed % kTags.size()];
    const auto candidates = sections.all(tag);
    if (candidates.empty()) throw failure("no such section");
    const std::string_view section = candidates[seed / kTags.size() % candidates.size()];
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
        if (file.starts_with("\x1F\x8B")) changed = nbt::unpack(file);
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
    Progress progress;
    try {
        check(chosen_parser()({data, size}, options, progress));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
    }
    return 0;
}
