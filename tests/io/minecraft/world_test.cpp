#include <fmt/format.h>
#include <lz4.h>
#include <xxhash.h>

#include "tests/io/minecraft/worlds.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

const LoadOptions kCubes{.block_cells = 1};

struct World : TempFolder {
    void put(const std::string& name, const std::string& bytes) const {
        create_directories((*this / name).parent_path());
        write(name, bytes);
    }

    void put_level(const std::string& data) const {
        put("level.dat", gzip(nbt_compound("", nbt_compound("Data", data))));
    }

    SceneData open(const LoadOptions& options = kCubes) {
        Warnings progress;
        SceneData scene = load_scene(path(), options, progress);
        warnings = fmt::format("{}", fmt::join(progress.messages, "\n"));
        return scene;
    }

    std::string warnings;
};

std::string player(glm::dvec3 feet, float yaw, const std::string& dimension = "minecraft:overworld") {
    return nbt_list("Pos", 6, {big(feet.x), big(feet.y), big(feet.z)}) +
           nbt_list("Rotation", 5, {big(yaw), big(0.0F)}) + nbt_text("Dimension", dimension);
}

std::string lz4_blocks(const std::string& bytes) {
    const auto size = static_cast<int>(bytes.size());
    std::string packed(LZ4_compressBound(size), 0);
    packed.resize(LZ4_compress_default(bytes.data(), packed.data(), size, static_cast<int>(packed.size())));
    const std::uint32_t checksum = XXH32(bytes.data(), size, 0x9747'B28C) & 0x0FFF'FFFF;
    return "LZ4Block&" + little(static_cast<int>(packed.size()), size, checksum) + packed + "LZ4Block\x16" +
           little(0, 0, 0);
}

}  // namespace

TEST_CASE("a chunk's blocks are in their places, however its palette is packed") {
    SampleChunk chunk{.section = {-3, GENERATE(-4, 5), 40},
                      .palette = {},
                      .era = GENERATE(Era::spanning, Era::padded, Era::sections)};
    const int kinds = GENERATE(1, 2, 17, 33, 100);
    for (int i = 0; i < kinds; ++i) chunk.palette.push_back(fmt::format("mod:block_{}", i));
    const SceneData scene = load_bytes(GENERATE("r.-1.1.mca", "renamed.MCA"), region_of({chunk}), kCubes);
    int wrong = 0;
    for (int i = 0; i < 4096; i += 7) {
        const glm::ivec3 block(i % 16, i / 256, i / 16 % 16);
        wrong += block_at(scene, chunk.section * 16 + block) != chunk.at(block) ? 1 : 0;
    }
    CAPTURE(chunk.era, kinds);
    CHECK(wrong == 0);
    CHECK(scene.tree.voxel_count() == 4096);
}

TEST_CASE("chunks are read in each compression, within their region or beside it") {
    World world;
    std::vector<StoredChunk> chunks;
    for (int i = 0; i < 8; ++i) {
        const std::string nbt = SampleChunk{.section = {i - 32, 0, 0}}.nbt();
        const std::string packed = std::array{gzip(nbt), zlib_stream(nbt), nbt, lz4_blocks(nbt)}[i % 4];
        if (i >= 4) world.put(fmt::format("region/c.{}.0.mcc", i - 32), packed);
        chunks.push_back({{i, 0}, i < 4 ? packed : "", static_cast<char>(1 + i % 4 + i / 4 * 128)});
    }
    world.put("region/r.-1.0.mca", region_file(chunks));
    CHECK(world.open().tree.voxel_count() == 8 * 4096);
    CHECK(world.warnings.empty());
}

TEST_CASE(
    "a damaged chunk is named and left out, an unfinished one just left out, and the world is untouched") {
    const std::string good = SampleChunk{.section = {1, 0, 2}}.nbt();
    std::string wrong_sum = lz4_blocks(good);
    wrong_sum[17] ^= 1;
    const StoredChunk damaged = GENERATE_COPY(values<StoredChunk>({{{1, 2}, good.substr(0, 60)},
                                                                   {{1, 2}, gzip(good).substr(0, 40), 1},
                                                                   {{1, 2}, wrong_sum, 4},
                                                                   {{1, 2}, good, 9},
                                                                   {{1, 2}, "", static_cast<char>(130)},
                                                                   {{1, 2}, SampleChunk{}.nbt()}}));
    const std::string region =
        region_file({{{0, 0}, SampleChunk{}.nbt()},
                     {{5, 0}, SampleChunk{.section = {5, 0, 0}, .status = "features"}.nbt()},
                     damaged});
    World world;
    world.put("region/r.0.0.mca", region);
    world.put("region/r.1.0.mca", "");
    CHECK(world.open().tree.voxel_count() == 4096);
    CHECK_THAT(world.warnings, MENTIONS("chunk 1,2 of r.0.0.mca is left out") && !MENTIONS("\n"));
    CHECK((read_file(world / "region/r.0.0.mca") == region));
    CHECK(std::distance(std::filesystem::recursive_directory_iterator(world.path()), {}) == 3);
    CHECK_THAT(load_error("r.0.0.mca", region_file({damaged})), MENTIONS("no chunk can be read"));
}

TEST_CASE("each dimension is found in the old layout and the new, and the player's is opened") {
    const bool is_new = GENERATE(false, true);
    World world;
    for (const auto& [old, name, block] : {std::array{".", "overworld", "minecraft:stone"},
                                           std::array{"DIM-1", "the_nether", "minecraft:netherrack"},
                                           std::array{"DIM1", "the_end", "minecraft:end_stone"}}) {
        world.put((is_new ? std::string("dimensions/minecraft/") + name : old) + "/region/r.0.0.mca",
                  region_of({{.palette = {block}}}));
    }
    const auto block_in = [&](const std::string& dimension) {
        return block_at(world.open({.block_cells = 1, .dimension = dimension}), {1, 1, 1});
    };
    CHECK(block_in("") == "minecraft:stone");
    CHECK(block_in("Nether") == "minecraft:netherrack");
    CHECK(block_in("minecraft:the_end") == "minecraft:end_stone");
    CHECK_THROWS_WITH(block_in("moon"), MENTIONS("only end, nether, overworld"));
    world.put_level(nbt_compound("Player", player({1, 20, 1}, 0, "minecraft:the_nether")));
    CHECK(block_in("") == "minecraft:netherrack");
    CHECK(block_at(load(world / "level.dat", kCubes), {1, 1, 1}) == "minecraft:netherrack");
}

TEST_CASE("a world's camera is at the player's eyes, or above a buried spawn point") {
    World world;
    world.put("region/r.0.0.mca", region_of({{}}));
    world.put_level(nbt_int("SpawnX", 3) + nbt_int("SpawnY", 2) + nbt_int("SpawnZ", 4));
    const auto view = [&] {
        const SceneData scene = world.open({});
        const SceneCamera& camera = scene.cameras.at(0);
        return std::pair<glm::dvec3, glm::dvec3>(
            scene.source_from_cells * glm::dvec4(camera.eye, 1),
            glm::normalize(scene.source_from_cells * glm::dvec4(camera.target - camera.eye, 0)));
    };
    CHECK(glm::distance(view().first, {3.5, 16.62, 4.5}) < 1e-6);
    world.put("playerdata/a.dat", gzip(nbt_compound("", player({7.25, 16, 9.5}, 90))));
    CHECK(glm::distance(view().first, {7.25, 17.62, 9.5}) < 1e-6);
    CHECK(glm::distance(view().second, {-1, 0, 0}) < 1e-6);  // A yaw of 90 faces west.
}

TEST_CASE("an area and heights take in their ends, in either order") {
    World world;
    world.put("region/r.-1.0.mca", region_of({{.section = {-1, -1, 0}}, {.section = {-9, -1, 0}}}));
    world.put("region/r.0.0.mca", region_of({{.section = {0, -1, 0}}}));
    const SceneData scene = world.open({.block_cells = 1, .area = {{2, 3, -2, 5}}, .heights = {{-3, -2}}});
    CHECK(scene.tree.voxel_count() == 5 * 3 * 2);
    CHECK(block_at(scene, {-2, -3, 3}) == "minecraft:stone");
    CHECK(block_at(scene, {2, -2, 5}) == "minecraft:stone");
    CHECK(world.open({.heights = {{50, 60}}}).tree.voxel_count() == 0);
    CHECK_THAT(world.warnings, MENTIONS("no block lies within"));
}

TEST_CASE("a world that is too large opens around the player, and gives the area") {
    World world;
    std::vector<SampleChunk> chunks(100);
    for (int i = 0; i < 100; ++i) chunks[i].section = {i % 10, 0, i / 10};
    world.put("region/r.0.0.mca", region_of(chunks));
    world.put_level(nbt_compound("Player", player({100, 16, 70}, 0)));
    CHECK(world.open({.gpu_memory = 3'000'000, .block_cells = 1}).tree.voxel_count() == 9 * 4096);
    CHECK_THAT(world.warnings, MENTIONS("too large") && MENTIONS("--area 80,48,127,95"));

    world.put("region/r.900.0.mca", region_of({{.section = {900 * 32, 0, 0}}}));
    CHECK(world.open({}).tree.voxel_count() == 100 * 4096 * 4096);
    CHECK_THAT(world.warnings, MENTIONS("blocks wide"));
}

TEST_CASE("a Bedrock world, and a folder that is no world, are refused as what they are") {
    World world;
    CHECK_THROWS_WITH(world.open(), MENTIONS("not that of a Minecraft world"));
    world.put("level.dat", little(10, 0));
    world.put("db/CURRENT", "");
    CHECK_THROWS_WITH(world.open(), MENTIONS("Bedrock"));
    CHECK_THROWS_WITH(load(world / "level.dat"), MENTIONS("Bedrock"));
    CHECK_THAT(load_error("a.mcworld", "PK"), MENTIONS("Bedrock"));
}

TEST_CASE("numbered blocks get what the game worked out from their neighbours") {
    const std::string chunk =
        numbered_chunk({{{1, 1, 1}, {85, 0}},  // A fence, with stone to its east.
                        {{2, 1, 1}, {1, 0}},
                        {{5, 1, 5}, {64, 1}},  // A door that faces south.
                        {{5, 2, 5}, {64, 9}},
                        {{9, 1, 9}, {53, 0}},  // Stairs up to the east, then to the north.
                        {{10, 1, 9}, {53, 3}},
                        {{0, 9, 0}, {35, 14}},
                        {{3, 9, 0}, {1001, 0}}});
    const std::string region = region_file({{{0, 0}, chunk}});
    const SceneData scene = load_bytes("r.0.0.mca", region);
    CHECK_THAT(block_at(scene, {1, 1, 1}), MENTIONS("east=true") && !MENTIONS("west=true"));
    for (const int y : {1, 2})
        CHECK_THAT(block_at(scene, {5, y, 5}), MENTIONS("facing=south") && MENTIONS("hinge=right"));
    CHECK_THAT(block_at(scene, {9, 1, 9}), MENTIONS("shape=outer_left"));
    CHECK(block_at(scene, {0, 9, 0}) == "minecraft:red_wool");
    CHECK_THAT(warnings_of("r.0.0.mca", region), MENTIONS("1 kind: numbered:1001"));
}

}  // namespace voxstage::test
