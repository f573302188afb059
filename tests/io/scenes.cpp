#include "tests/io/scenes.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <glm/common.hpp>
#include <openssl/sha.h>

#include "svo/io/core/import.hpp"
#include "svo/util/error.hpp"
#include "tests/support/files.hpp"

namespace voxstage::test {

SceneData load(const std::filesystem::path& path, const LoadOptions& options) {
    Progress progress;
    return load_scene(path, options, progress);
}

SceneData load_bytes(std::string_view name, std::string_view bytes, const LoadOptions& options) {
    return load(TempFolder().write(name, bytes), options);
}

std::string load_error(std::string_view name, std::string_view bytes, const LoadOptions& options) {
    try {
        load_bytes(name, bytes, options);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

std::string warnings_of(std::string_view name, std::string_view bytes, const LoadOptions& options) {
    const TempFolder folder;
    Warnings warnings;
    load_scene(folder.write(name, bytes), options, warnings);
    std::string lines;
    for (const std::string& message : warnings.messages) lines += message + '\n';
    return lines;
}

std::string saved(const SceneData& scene, std::string_view name) {
    const TempFolder folder;
    Progress progress;
    save_scene(scene, folder / name, progress);
    return read_file(folder / name);
}

std::string listing(const SceneData& scene, Detail detail) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> voxels;
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t voxel) {
        voxels.emplace_back(std::uint64_t(cell.x) << 32 | std::uint64_t(cell.y) << 16 | cell.z, voxel);
    });
    std::sort(voxels.begin(), voxels.end());
    std::string text;
    for (const auto& [key, voxel] : voxels) {
        const auto [r, g, b, material] = scene.attributes.view()[voxel];
        const std::array<int, 7> fields{int(key >> 32), int(key >> 16 & 0xFFFF), int(key & 0xFFFF), r, g, b,
                                        material};
        const int count = std::array{3, 6, 7}[static_cast<int>(detail)];
        for (int i = 0; i < count; ++i)
            text.append(std::to_string(fields[i])).push_back(i + 1 < count ? ' ' : '\n');
    }
    return text;
}

std::string sha256(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    std::string text;
    for (const unsigned char byte : digest) text += fmt::format("{:02x}", byte);
    return text;
}

const Material& material_at(const SceneData& scene, glm::ivec3 cell) {
    const std::uint32_t voxel = find_voxel(scene.tree.view(), cell);
    if (voxel == kNoVoxel) throw failure("no voxel at {} {} {}", cell.x, cell.y, cell.z);
    return scene.materials.at(scene.attributes.view()[voxel].material);
}

SceneData random_scene(unsigned seed, int side, int colours) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto point = [&](int limit) { return glm::ivec3{below(limit), below(limit), below(limit)}; };
    std::vector<Voxel> voxels;
    const auto add = [&](glm::ivec3 cell) {
        const std::uint32_t number = below(colours);
        voxels.push_back({glm::min(cell, side - 1), from_rgb(number * 0x9E3779)});
        voxels.back().attribute.material = static_cast<std::uint8_t>(number % 3);
    };
    add(glm::ivec3(0));
    add(glm::ivec3(side));
    for (int cluster = 0; cluster < 12; ++cluster) {
        const glm::ivec3 corner = point(side);
        for (int i = 0; i < 100; ++i) add(corner + point(12));
        if (cluster % 4 == 0) CellBox{corner, corner + point(20)}.for_each_cell(add);
    }
    Progress progress;
    SceneData scene = build_scene(voxels, progress);
    scene.materials = {
        {.emission = 3},
        {.kind = MaterialKind::metal, .weight = 0.5F, .roughness = 0.25F},
        {.kind = MaterialKind::glass, .weight = 0.75F, .ior = 1.25F, .density = 0.5F, .emission = 40}};
    return scene;
}

}  // namespace voxstage::test
