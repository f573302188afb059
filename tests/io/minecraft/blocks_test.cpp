// How blocks look, with no other file and with a resource pack.

#include <functional>

#include <zlib.h>

#include "tests/io/minecraft/worlds.hpp"
#include "tests/support/test.hpp"

namespace voxstage::test {
namespace {

using Files = std::map<std::string, std::string>;

constexpr std::uint32_t kRed = 0xFF'0000FF;
constexpr std::uint32_t kGreen = 0xFF'00FF00;
constexpr std::uint32_t kBlue = 0xFF'FF0000;

std::uint32_t crc_of(const std::string& bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string png_of(glm::ivec2 size, const std::function<std::uint32_t(int, int)>& texel) {
    std::string rows;
    for (int i = 0; i < size.x * size.y; ++i)
        rows += std::string(i % size.x == 0 ? 1 : 0, 0) + little(texel(i % size.x, i / size.x));
    const auto chunk = [](const std::string& body) {
        return big(static_cast<int>(body.size()) - 4) + body + big(crc_of(body));
    };
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR" + big(size.x) + big(size.y) + big<std::uint16_t>(0x0806) + std::string(3, 0)) +
           chunk("IDAT" + zlib_stream(rows)) + chunk("IEND");
}

std::string plain_png(std::uint32_t colour) {
    return png_of({16, 16}, [&](int, int) { return colour; });
}

/// With `claimed`, each entry says that it unpacks to so many bytes.
std::string zip_of(const Files& files, const std::string& folder, std::optional<int> claimed) {
    std::string entries;
    std::string directory;
    for (const auto& [file, bytes] : files) {
        const std::string name = folder + file;
        const std::string stream = zlib_stream(bytes);
        const std::string deflated = stream.substr(2, stream.size() - 6);
        const std::string facts = little(20, std::uint16_t{8}, 0, crc_of(bytes), int(deflated.size()),
                                         claimed.value_or(int(bytes.size())), int(name.size()));
        directory += "PK\1\2" + little(std::uint16_t{20}) + facts +
                     little(std::array<char, 10>{}, int(entries.size()));
        directory += name;
        entries += ("PK\3\4" + facts).append(name).append(deflated);
    }
    const auto count = static_cast<std::uint16_t>(files.size());
    return entries + directory + "PK\5\6" +
           little(0, count, count, int(directory.size()), int(entries.size()), std::uint16_t{0});
}

struct Packs : TempFolder {
    Packs& add(const Files& files, const std::string& folder = "assets/minecraft/",
               std::optional<int> claimed = {}) {
        options.resource_packs.push_back(
            write(std::to_string(options.resource_packs.size()) + ".zip", zip_of(files, folder, claimed)));
        return *this;
    }

    LoadOptions options;
};

/// 0 for an empty cell.
std::uint32_t colour_in(const SceneData& scene, int block, glm::ivec3 cell) {
    const std::optional<Attribute> voxel = voxel_in(scene, {2 * block, 0, 0}, cell);
    return voxel ? 0xFF00'0000 | voxel->b << 16 | voxel->g << 8 | voxel->r : 0;
}

Material material_in(const SceneData& scene, int block, glm::ivec3 cell) {
    return scene.materials.at(voxel_in(scene, {2 * block, 0, 0}, cell).value().material);
}

int height_of(const SceneData& scene, int block) {
    int height = 0;
    while (height < 16 && colour_in(scene, block, {8, height, 8}) != 0) ++height;
    return height;
}

const std::string kPost = R"({"elements": [{"from": [6, 0, 0], "to": [10, 16, 4], "faces": {
    "north": {"texture": "#a"}, "south": {"texture": "#a"}, "up": {"texture": "#a"}, "down": {"texture": "#a"},
    "east": {"texture": "#a"}, "west": {"texture": "#a"}}}]})";

}  // namespace

TEST_CASE("blocks are as high as the game draws them") {
    const std::vector<std::pair<std::string, int>> heights{
        {"stone", 16},          {"stone_slab[type=bottom]", 8},
        {"red_carpet", 1},      {"snow[layers=3]", 6},
        {"water[level=0]", 14}, {"water[level=4]", 7},
        {"lava[level=6]", 4},   {"torch", 10},
        {"chest", 14},          {"oak_fence", 16},
        {"mod:thing[a=b]", 16}};
    for (const auto& [state, height] : heights) {
        CAPTURE(state);
        CHECK(height_of(load_row({state}), 0) == height);
    }
}

TEST_CASE("glass and water are glass, a waterlogged block holds water, and only a torch's flame glows") {
    const SceneData scene =
        load_row({"red_stained_glass", "oak_slab[type=bottom,waterlogged=true]", "torch", "glowstone"});
    CHECK(material_in(scene, 0, {8, 8, 8}).kind == MaterialKind::glass);
    CHECK(material_in(scene, 1, {8, 7, 8}).kind == MaterialKind::diffuse);
    CHECK(material_in(scene, 1, {8, 8, 8}).kind == MaterialKind::glass);
    CHECK(material_in(scene, 1, {8, 8, 8}).ior == Approx(1.33).margin(0.01));
    CHECK(material_in(scene, 2, {8, 9, 8}).emission > 1);
    CHECK(material_in(scene, 2, {8, 2, 8}).emission == 0);
    CHECK(material_in(scene, 3, {8, 15, 8}).emission > 0);
}

TEST_CASE("grass takes its biome's tint") {
    const auto grass_of = [](const std::string& biome) {
        const SceneData scene =
            load_bytes("r.0.0.mca", region_of({{.palette = {"grass_block"}, .biome = biome}}));
        return voxel_in(scene, {8, 15, 8}, {8, 15, 8}).value();
    };
    const Attribute jungle = grass_of("minecraft:jungle");
    const Attribute desert = grass_of("minecraft:desert");
    CHECK(jungle.g > 1.5 * jungle.r);
    CHECK(desert.r >= desert.g);
}

TEST_CASE("unknown blocks get one warning, and a schematic keeps one cell to a block") {
    const std::string file = row_file({"a:pipe", "a:tank[full=true]", "a:tank[full=false]", "oak_stairs"});
    const std::string warnings = warnings_of("a.schem", file, {.block_cells = 16});
    CHECK_THAT(warnings, MENTIONS("2 kinds: a:pipe, a:tank"));
    CHECK(std::ranges::count(warnings, '\n') <= 1);
    CHECK(load_bytes("a.schem", file).tree.voxel_count() == 4);
    CHECK(load_row({"stone_slab[type=top]"}, {.block_cells = 4}).tree.voxel_count() == 32);
}

TEST_CASE("a saved scene keeps its blocks' names") {
    const SceneData scene = load_bytes("a.svo", saved(load_row({"stone", "snow[layers=2]"}), "a.svo"));
    CHECK(block_at(scene, {2, 0, 0}) == "minecraft:snow[layers=2]");
    CHECK(scene.blocks->cells == 16);
}

TEST_CASE("a pack of textures dresses the built-in shapes, and a later pack wins") {
    Packs packs;
    packs
        .add({{"textures/block/oak_planks.png", plain_png(kRed)},
              {"textures/block/stone.png", plain_png(kRed)}})
        .add({{"textures/block/stone.png", plain_png(kBlue)}}, "My Pack/assets/minecraft/");
    const SceneData scene = load_row({"oak_slab[type=bottom]", "stone"}, packs.options);
    CHECK(height_of(scene, 0) == 8);
    CHECK(colour_in(scene, 0, {8, 7, 8}) == kRed);
    CHECK(colour_in(scene, 1, {8, 15, 8}) == kBlue);
}

TEST_CASE(
    "a texture lies on each side as in the game, whatever its size, and an animation shows its first frame") {
    const int side = GENERATE(16, 128);
    // The second frame of two is green, with a red top left quarter.
    const auto texel = [&](int x, int y) {
        return y < side ? kBlue : (x < side / 2 && y < side * 3 / 2 ? kRed : kGreen);
    };
    Packs packs;
    packs.add({{"textures/block/stone.png", png_of({side, 2 * side}, texel)},
               {"textures/block/stone.png.mcmeta", R"({"animation": {"frames": [1, 0]}})"}});
    const SceneData scene = load_row({"stone"}, packs.options);
    // Up, down, north, south, west and east. Each first cell is top left, and its mirror images are not.
    const std::vector<std::array<glm::ivec3, 3>> sides{
        {{{3, 15, 3}, {12, 15, 3}, {3, 15, 12}}}, {{{3, 0, 12}, {12, 0, 12}, {3, 0, 3}}},
        {{{12, 12, 0}, {3, 12, 0}, {12, 3, 0}}},  {{{3, 12, 15}, {12, 12, 15}, {3, 3, 15}}},
        {{{0, 12, 3}, {0, 12, 12}, {0, 3, 3}}},   {{{15, 12, 12}, {15, 12, 3}, {15, 3, 12}}}};
    for (const auto& [top_left, top_right, bottom_left] : sides) {
        CHECK(colour_in(scene, 0, top_left) == kRed);
        CHECK(colour_in(scene, 0, top_right) == kGreen);
        CHECK(colour_in(scene, 0, bottom_left) == kGreen);
    }
}

TEST_CASE("variants and multiparts choose and turn models, which inherit from their parents") {
    Packs packs;
    packs.add({{"textures/block/red.png", plain_png(kRed)},
               {"models/block/base.json", kPost},
               {"models/block/post.json",
                R"({"parent": "mod:block/base", "textures": {"a": "#b", "b": "mod:block/red"}})"},
               {"blockstates/one.json", R"({"variants": {"facing=north": {"model": "mod:block/post"},
                    "facing=east": {"model": "mod:block/post", "y": 90},
                    "facing=down": {"model": "mod:block/post", "x": 90}}})"},
               {"blockstates/many.json", R"({"multipart": [{"apply": {"model": "mod:block/post"}},
                    {"when": {"OR": [{"a": "1|2"}, {"b": true}]}, "apply": {"model": "mod:block/post", "y": 180}}]})"}},
              "assets/mod/");
    const SceneData scene =
        load_row({"mod:one[facing=north,lit=true]", "mod:one[facing=east]", "mod:one[facing=down]",
                  "mod:many[a=2,b=false]", "mod:many[a=3,b=false]"},
                 packs.options);
    CHECK(scene.tree.voxel_count() == 6 * 4 * 4 * 16);
    CHECK(colour_in(scene, 0, {8, 8, 0}) == kRed);
    CHECK(colour_in(scene, 1, {15, 8, 8}) == kRed);
    CHECK(colour_in(scene, 2, {8, 0, 8}) == kRed);
    CHECK(colour_in(scene, 3, {8, 8, 15}) == kRed);
    CHECK(colour_in(scene, 4, {8, 8, 15}) == 0);
}

TEST_CASE("an element is turned, cut out by its texture, mapped by its UVs and tinted") {
    const auto texel = [](int x, int y) { return x < 8 ? kBlue : (y < 8 ? 0 : 0xFFFF'FFFF); };
    Packs packs;
    packs.add({{"textures/block/blade.png", png_of({16, 16}, texel)},
               {"textures/colormap/grass.png", png_of({256, 256}, [](int, int) { return kGreen; })},
               {"blockstates/fern.json", R"({"variants": {"": {"model": "block/blade"}}})"},
               {"models/block/blade.json", R"({"textures": {"a": "block/blade"}, "elements": [{
                    "from": [0, 0, 8], "to": [16, 16, 8], "rotation": {"axis": "y", "angle": 45, "rescale": true},
                    "faces": {"south": {"texture": "#a", "uv": [8, 0, 16, 16], "tintindex": 0}}}]})"}});
    const SceneData scene = load_row({"fern"}, packs.options);
    for (const int x : {1, 5, 14}) {
        CHECK(colour_in(scene, 0, {x, 3, 15 - x}) == kGreen);
        CHECK(colour_in(scene, 0, {x, 12, 15 - x}) == 0);
        CHECK(colour_in(scene, 0, {x, 3, x}) == 0);
    }
}

TEST_CASE("a pack's bad file costs a warning, and the block keeps its own look") {
    const Files texture{{"textures/block/stone.png", plain_png(kRed)}};
    const std::string state = R"({"variants": {"": {"model": "block/a"}}})";
    const auto warning_of = [](const Files& files, std::optional<int> claimed = {}) {
        Packs packs;
        packs.add(files, "assets/minecraft/", claimed);
        CHECK(colour_in(load_row({"stone"}, packs.options), 0, {0, 0, 0}) ==
              colour_in(load_row({"stone"}), 0, {0, 0, 0}));
        return warnings_of("a.schem", row_file({"stone"}), packs.options);
    };
    CHECK_THAT(warning_of(texture, 2'000'000'000), MENTIONS("stone.png") && MENTIONS("past the limit"));
    CHECK_THAT(warning_of(texture, 10), MENTIONS("damaged"));
    CHECK_THAT(warning_of({{"textures/block/stone.png", "GIF89a"}}), MENTIONS("no PNG"));
    CHECK_THAT(warning_of({{"blockstates/stone.json", "{"}}), MENTIONS("blockstates/stone.json"));
    CHECK_THAT(warning_of({{"blockstates/stone.json", state}}), MENTIONS("the game's jar"));
    CHECK_THAT(
        warning_of({{"blockstates/stone.json", state}, {"models/block/a.json", R"({"parent": "block/a"})"}}),
        MENTIONS("circle"));

    Packs packs;
    packs.add(texture, "data/");
    CHECK_THAT(load_error("a.schem", row_file({"stone"}), packs.options),
               MENTIONS("0.zip") && MENTIONS("no assets"));
}

}  // namespace voxstage::test
