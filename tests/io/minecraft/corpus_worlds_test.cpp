#include <nlohmann/json.hpp>

#include "tests/io/minecraft/worlds.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

using nlohmann::json;

/// The probes of old files, by the Minecraft Wiki's table of data values before the flattening.
const std::map<std::string, std::vector<std::string>> kNumberedProbes{
    {"1:3", {":diorite"}},
    {"31:1", {"grass"}},
    {"44:0", {"stone_slab", "type=bottom"}},
    {"53:0", {"oak_stairs", "facing=east", "half=bottom"}},
    {"53:4", {"oak_stairs", "facing=east", "half=top"}},
    {"64:10", {"oak_door", "half=upper"}},
    {"108:0", {":brick_stairs", "facing=east", "half=bottom"}},
    {"113:0", {"nether_brick_fence"}},
    {"126:0", {"oak_slab", "type=bottom"}},
    {"126:8", {"oak_slab", "type=top"}},
    {"175:10", {"half=upper"}},
    {"188:0", {"spruce_fence"}}};

std::filesystem::path unpacked(const std::filesystem::path& path, const TempFolder& folder) {
    if (path.extension() != ".xz") return path;
    const auto copy = folder.write(path.filename().string(), read_file(path));
    REQUIRE(run_shell("xz -d '" + copy.string() + "'"));
    return folder / path.stem().string();
}

glm::ivec3 triple(const json& list) {
    return {list.at(0).get<int>(), list.at(1).get<int>(), list.at(2).get<int>()};
}

}  // namespace

TEST_CASE("each Minecraft file of the corpus has its blocks, box and probes", "[many-samples]") {
    SKIP_WITHOUT_CORPUS();
    int files = 0;
    for (const json& file : json::parse(read_file(corpus_path("minecraft/expected.json")))) {
        if (!file.contains("blocks")) continue;
        ++files;
        const TempFolder folder;
        const auto path = unpacked(corpus_path(file.at("path").get<std::string>()), folder);
        CAPTURE(path);
        const SceneData scene = load(path, {.block_cells = 1});
        CHECK(scene.tree.voxel_count() == file.at("blocks").get<std::uint64_t>());
        if (file.at("size").is_null()) continue;
        const glm::ivec3 first = scene.source_from_cells * glm::dvec4(0, 0, 0, 1);
        const glm::ivec3 last = scene.source_from_cells * glm::dvec4(scene.tree.size(), 1);
        CHECK((glm::min(first, last) == triple(file.at("min"))));
        CHECK((glm::abs(last - first) == triple(file.at("size"))));

        const SceneData shaped = load(path, {.block_cells = 16});
        for (const json& probe : file.at("probes")) {
            const std::string found = block_at(shaped, triple({probe.at("x"), probe.at("y"), probe.at("z")}));
            const std::string wanted = probe.at("block");
            if (!kNumberedProbes.contains(wanted)) {
                CHECK(found == wanted);
                continue;
            }
            for (const std::string& part : kNumberedProbes.at(wanted)) CHECK_THAT(found, MENTIONS(part));
        }
    }
    CHECK(files >= 17);
}

TEST_CASE("stairs, slabs, doors and trapdoors fill the boxes that they collide with, and no others") {
    SKIP_WITHOUT_CORPUS();
    const json shapes = json::parse(read_file(corpus_path("minecraft/block_shapes.json"))).at("shapes");
    std::vector<std::string> states;
    for (const auto& [state, boxes] : shapes.items()) {
        if (state.starts_with("oak_") && !state.starts_with("oak_fence")) states.push_back(state);
    }
    REQUIRE(states.size() > 80);
    const SceneData scene = load_row(states);
    for (std::size_t block = 0; block < states.size(); ++block) {
        std::vector<bool> inside(4096);
        for (const std::array<int, 6> box : shapes.at(states[block])) {
            for (int i = 0; i < 4096; ++i) {
                const glm::ivec3 cell(i % 16, i / 256, i / 16 % 16);
                if (glm::clamp(cell, {box[0], box[1], box[2]}, glm::ivec3(box[3], box[4], box[5]) - 1) ==
                    cell)
                    inside[i] = true;
            }
        }
        int stray = 0;
        int missing = 0;
        for (int i = 0; i < 4096; ++i) {
            const bool is_filled =
                voxel_in(scene, {2 * block, 0, 0}, {i % 16, i / 256, i / 16 % 16}).has_value();
            stray += is_filled && !inside[i] ? 1 : 0;
            missing += !is_filled && inside[i] ? 1 : 0;
        }
        CAPTURE(states[block]);
        CHECK(stray == 0);
        // Doors and trapdoors have windows.
        CHECK(missing <= (states[block].find("door") != std::string::npos ? 16 * 16 : 0));
    }
}

}  // namespace voxstage::test
