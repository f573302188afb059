#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

/// A shape unlike any turn or mirror image of itself: arms 2, 3 and 4 cells long on x, y and z.
constexpr glm::ivec3 kArmsSize{2, 3, 4};
bool in_arms(int x, int y, int z) {
    return (x > 0) + (y > 0) + (z > 0) <= 1;
}
const std::string kArmsZUp = "0 0 0\n0 0 1\n0 0 2\n0 0 3\n0 1 0\n0 2 0\n1 0 0\n";
const std::string kArmsFromYUp = "0 0 0\n0 1 0\n0 2 0\n0 3 0\n0 3 1\n0 3 2\n1 3 0\n";

/// 1 or 0 for each cell of the arms, where `axes` names the axes from the slowest to the fastest.
std::vector<int> arms(std::string_view axes) {
    const glm::ivec3 axis = glm::ivec3(axes[0], axes[1], axes[2]) - int{'x'};
    std::vector<int> cells;
    glm::ivec3 c;
    for (c[axis[0]] = 0; c[axis[0]] < kArmsSize[axis[0]]; ++c[axis[0]]) {
        for (c[axis[1]] = 0; c[axis[1]] < kArmsSize[axis[1]]; ++c[axis[1]]) {
            for (c[axis[2]] = 0; c[axis[2]] < kArmsSize[axis[2]]; ++c[axis[2]])
                cells.push_back(in_arms(c.x, c.y, c.z));
        }
    }
    return cells;
}

LoadOptions with_up(UpAxis up) {
    LoadOptions options;
    options.up = up;
    return options;
}

glm::dvec3 in_source(const SceneData& scene, glm::dvec3 point) {
    return scene.source_from_cells * glm::dvec4(point, 1);
}

std::string vox_listing(const std::string& chunks, Detail detail = Detail::cells) {
    return listing(load_bytes("a.vox", vox_file(chunks)), detail);
}

/// Model 0 under each of the frames.
std::string vox_instances(const std::vector<VoxDict>& frames) {
    std::string chunks = vox_transform(0, 1) + vox_shape(2, 0);
    std::vector<int> ids;
    for (const VoxDict& frame : frames)
        chunks += vox_transform(ids.emplace_back(int(ids.size()) + 3), 2, frame);
    return chunks + vox_group(1, ids);
}

}  // namespace

TEST_CASE(".vox is Z-up, and --up y turns it without mirroring") {
    const std::string file = vox_file(vox_model(
        kArmsSize,
        {{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {0, 2, 0, 1}, {0, 0, 1, 1}, {0, 0, 2, 1}, {0, 0, 3, 1}}));
    CHECK(listing(load_bytes("a.vox", file)) == kArmsZUp);
    const SceneData turned = load_bytes("a.vox", file, with_up(UpAxis::y));
    CHECK(listing(turned) == kArmsFromYUp);
    // Voxel (1, 0, 0) less the pivot.
    CHECK(in_source(turned, {1.5, 3.5, 0.5}) == glm::dvec3(0.5, -0.5, -1.5));
}

TEST_CASE(".vox turns and mirrors voxel centres about the pivot") {
    const std::string bar = vox_model({3, 1, 1}, {{0, 0, 0, 1}, {2, 0, 0, 1}, {1, 0, 0, 1}});
    // The bar covers x = -1 to 1. Half a turn about z takes it to x = -2 to 0 and y = -1.
    CHECK(vox_listing(bar + vox_instances({{}, {{"_r", "52"}, {"_t", "4 1 0"}}})) ==
          "0 0 0\n1 0 0\n2 0 0\n3 0 0\n4 0 0\n5 0 0\n");
    // A quarter turn, (x, y) to (-y, x), takes it to x = -1 and y = -1 to 1.
    CHECK(vox_listing(bar + vox_instances({{}, {{"_r", "17"}, {"_t", "0 2 0"}}})) ==
          "0 0 0\n0 1 0\n0 2 0\n0 3 0\n1 0 0\n2 0 0\n");
    const std::string hook = vox_model({3, 1, 2}, {{1, 0, 0, 1}, {2, 0, 1, 1}});
    CHECK(vox_listing(hook + vox_instances({{}, {{"_r", "20"}}})) == "0 0 1\n1 0 0\n2 0 0\n3 0 1\n");
}

TEST_CASE(".vox shows every instance that is not hidden, and nothing else sets its box") {
    const std::string graph = vox_transform(0, 1) + vox_group(1, {3, 4, 5, 6}) + vox_shape(2, 0) +
                              vox_shape(7, 1) + vox_transform(3, 2) + vox_transform(4, 7, {{"_t", "0 5 0"}}) +
                              vox_transform(5, 2, {{"_t", "-9 0 0"}}, 1) +
                              vox_transform(6, 2, {{"_t", "0 0 -9"}}, 0, {{"_hidden", "1"}});
    const std::string layer = vox_chunk("LAYR", little(1) + vox_dict({{"_hidden", "1"}}) + little(-1));
    CHECK(vox_listing(kDot + kDot + graph + layer) == "0 0 0\n0 5 0\n");
}

TEST_CASE(".vox takes entry i - 1 of its palette, and skips unknown chunks of any version") {
    std::string rgba = little(0xFF0000FF, 0xFF00FF00) + std::string(252 * 4, 0) + little(0xFFFF0000, 0);
    const std::string model = vox_model({2, 1, 1}, {{0, 0, 0, 1}, {1, 0, 0, 255}});
    const std::string file = vox_file(vox_chunk("NEW!", "12345") + model + vox_chunk("RGBA", rgba), 200);
    CHECK(listing(load_bytes("a.vox", file), Detail::colours) == "0 0 0 255 0 0\n1 0 0 0 0 255\n");
    CHECK(vox_listing(model, Detail::colours) == "0 0 0 255 255 255\n1 0 0 17 17 17\n");
}

TEST_CASE("a short .vox palette replaces only the colours that it has") {
    const std::string model = vox_model({2, 1, 1}, {{0, 0, 0, 1}, {1, 0, 0, 255}});
    const std::string red = vox_chunk("RGBA", little(0xFF0000FF));
    CHECK(vox_listing(model + red, Detail::colours) == "0 0 0 255 0 0\n1 0 0 17 17 17\n");
    CHECK(warnings_of("a.vox", vox_file(model + red))
              .starts_with("the palette ends at colour 1, and voxels use up to 255"));
    CHECK(warnings_of("a.vox", vox_file(kDot + red)).empty());
    CHECK_THROWS_WITH(vox_listing(kDot + vox_chunk("RGBA", "12345")), MENTIONS("RGBA chunk ends early"));
}

TEST_CASE("what a voxel reader leaves out gets one warning") {
    std::string with_entity = schem_file(2, {1, 1, 1}, {"minecraft:stone"}, {0});
    with_entity.insert(with_entity.size() - 1, nbt_tag(9, "Entities", '\12' + big(1) + '\0'));
    const std::string two_frames = vox_chunk("nSHP", little(0, 0, 2, 0, 0, 1) + vox_dict({{"_f", "1"}}));
    const auto [name, bytes, warning] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {"a.vox", vox_file(kDot + kDot), "animation"},
        {"b.vox", vox_file(kDot + kDot + two_frames), "animation"},
        {"c.vox", vox_file(vox_model({1, 1, 1}, {{0, 0, 0, 1}, {0, 1, 0, 1}})), "outside their model's size"},
        {"d.vox", vox_file(kDot) + kDot, "after the MAIN chunk"},
        {"a.qb", qb_header({}, 1) + qb_matrix({1, 1, 1}, {}, {~0U, ~0U}), "the 4 bytes after matrix 1"},
        {"a.binvox", "#binvox 1\ndim 1 1 1\ndata\n\1\1\1\1\1\1", "the 4 bytes after the grid"},
        {"a.schem", with_entity, "entities"},
    }));
    const std::string lines = warnings_of(name, bytes);
    CHECK_THAT(lines, MENTIONS(warning));
    CHECK(std::ranges::count(lines, '\n') == 1);
    CHECK(load_bytes(name, bytes).tree.voxel_count() == 1);
}

TEST_CASE(".vox materials of each generation are read") {
    const auto material = [](const std::string& chunk) {
        return material_at(load_bytes("a.vox", vox_file(kDot + chunk)), {0, 0, 0});
    };
    const auto matl = [&](const VoxDict& properties) {
        return material(vox_chunk("MATL", little(1) + vox_dict(properties)));
    };
    CHECK(matl({{"_type", "_diffuse"}, {"_emit", "1"}, {"_metal", "1"}}) == Material{});
    CHECK(matl({{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "2"}, {"_metal", "1"}}) ==
          Material{.emission = 16});
    CHECK(matl({{"_type", "_emit"}, {"_weight", "0.5"}}) == Material{.emission = 1});
    CHECK(matl({{"_type", "_metal"}, {"_metal", "0.5"}, {"_rough", "0.25"}}) ==
          Material{.kind = MaterialKind::metal, .weight = 0.5, .roughness = 0.25});
    const Material glass{.kind = MaterialKind::glass, .weight = 0.75, .ior = 1.25, .density = 0.25};
    CHECK(matl({{"_type", "_glass"}, {"_alpha", "0.75"}, {"_ior", "0.25"}}) == glass);
    CHECK(matl({{"_type", "_glass"}, {"_trans", "0.75"}, {"_ri", "1.25"}, {"_rough", "nan"}}) == glass);
    CHECK(material(vox_chunk("MATT", little(1, 2, 0.75F, 0b1100, 0.5F, 0.25F))) == glass);
}

TEST_CASE("only .vox cameras that look at the scene are offered") {
    const auto camera = [](const std::string& focus, const std::string& radius) {
        const VoxDict properties{{"_focus", focus}, {"_angle", "0 0 0"}, {"_radius", radius}, {"_fov", "30"}};
        return vox_chunk("rCAM", little(0) + vox_dict(properties));
    };
    const std::string cameras = camera("0 0 0", "1") + camera("50 0 0", "20") + camera("0 0 0", "20");
    const SceneData scene = load_bytes("a.vox", vox_file(kDot + cameras));
    REQUIRE(scene.cameras.size() == 1);
    CHECK(scene.cameras[0].name == "Camera 2");
    CHECK(scene.cameras[0].eye == glm::dvec3(0, -20, 0));
    CHECK(scene.cameras[0].fov_degrees == 30);
}

TEST_CASE(".txt reads the same however it was saved") {
    const std::string text = GENERATE(
        "# Goxel 0.8\n-1 0 5 ff0000\n1 2 5 0000FF\n", "\xEF\xBB\xBF-1 0 5 ff0000\r\n\r\n1 2 5 0000ff",
        "-1\t0\t5\tff0000\r  1  2 5 #0000ff # blue; a, b\r",
        "x,y,z,colour\n-1,0,5,ff0000,\n,,,\n\"1\";2.0;5;0000ff\n",
        "sep=;\nHouse 3, north wall;;;\n\nX;Y;Z;Colour\n-1;0;5;ff0000\n1;2;5;0000ff\n",
        "2024 survey\n-1|0|5|ff0000\n1|2|5|0000ff\n", "-1 0 5 00ff00\n+1 2e0 5 0000ff\n-1 0 5 ff0000\n");
    CAPTURE(text);
    const SceneData scene = load_bytes("Größe 1.TXT", text);
    CHECK(listing(scene, Detail::colours) == "0 0 0 255 0 0\n2 2 0 0 0 255\n");
    CHECK(in_source(scene, {0, 0, 0}) == glm::dvec3(-1, 0, 5));
}

TEST_CASE(".binvox runs along y, then z, and keeps its transform") {
    std::string file = "#binvox 1\r\ndim 2 4 3\r\ntranslate 10 20 30\r\nscale 2\r\ndata\r\n";
    for (const int cell : arms("xzy")) file += little(char(cell), '\1');
    const SceneData scene = load_bytes("a.binvox", file);
    CHECK(listing(scene) == kArmsFromYUp);
    CHECK(in_source(scene, {0.5, 3.5, 0.5}) == glm::dvec3(10.25, 20.25, 30.25));

    // One run that starts inside a row and ends in the next slice.
    CHECK(listing(load_bytes("a.binvox",
                             "#binvox 1\ndim 2 2 2\ndata\n" + little('\0', '\1', '\1', '\4', '\0', '\3'),
                             with_up(UpAxis::z))) == "0 0 1\n0 1 0\n0 1 1\n1 0 0\n");
}

TEST_CASE(".qb honours its flags for handedness, colour order and compression") {
    const QbFlags flags{GENERATE(0, 1), GENERATE(0, 1), GENERATE(0, 1)};
    CAPTURE(flags.bgra, flags.right_handed, flags.compressed);
    const std::vector<int> cells = arms("zyx");
    std::vector<std::uint32_t> words;
    for (int slice = 0; slice < 4; ++slice) {
        for (int i = 0; i < 6; ++i) {
            if (flags.compressed != 0 && i % 2 == 0) words.insert(words.end(), {2, 1});
            const int z = flags.right_handed != 0 ? slice : 3 - slice;
            words.push_back(cells[6 * z + i] * (flags.bgra != 0 ? 0x7F010203 : 0x7F030201));
        }
        if (flags.compressed != 0) words.push_back(6);
    }
    const SceneData scene = load_bytes("a.qb", qb_header(flags, 1) + qb_matrix(kArmsSize, {-5, 6, 7}, words));
    CHECK(listing(scene) == kArmsFromYUp);
    CHECK(scene.attributes.view()[0] == Attribute{1, 2, 3});
}

TEST_CASE("Minecraft schematics are Y-up, with indices of any width") {
    const int entries = GENERATE(2, 100, 300);
    std::vector<std::string> palette;
    palette.reserve(entries);
    for (int i = 0; i < entries; ++i)
        palette.push_back(i == 0 ? "minecraft:air" : fmt::format("mod:block{}", i));
    std::vector<int> blocks = arms("yzx");
    for (int& block : blocks) block *= entries - 1;
    CAPTURE(entries);
    CHECK(listing(load_bytes("a.schem", gzip(schem_file(2, kArmsSize, palette, blocks)))) == kArmsFromYUp);
    CHECK(listing(load_bytes("a.schem", gzip(schem_file(3, kArmsSize, palette, blocks)))) == kArmsFromYUp);
    CHECK(listing(load_bytes("a.litematic", gzip(litematic_file({0, 0, 0}, kArmsSize, palette, blocks)))) ==
          kArmsFromYUp);

    const SceneData negative =
        load_bytes("a.litematic", litematic_file({10, 10, 10}, -kArmsSize, palette, blocks));
    CHECK(listing(negative) == kArmsFromYUp);
    CHECK(in_source(negative, {0.5, 3.5, 0.5}) == glm::dvec3(9.5, 8.5, 7.5));
}

TEST_CASE("a schematic wider than a region keeps its blocks in place") {
    std::vector<std::string> palette(GENERATE(2, 200), "minecraft:air");
    palette.back() = "minecraft:stone";
    std::vector<int> blocks(2 * 150);
    blocks[0] = blocks[70] = blocks[150 + 149] = int(palette.size()) - 1;
    CHECK(listing(load_bytes("a.schem", schem_file(2, {150, 2, 1}, palette, blocks))) ==
          "0 0 0\n70 0 0\n149 0 1\n");
}

TEST_CASE("Minecraft blocks have materials, and unknown ones share a warning") {
    const std::vector<std::string> palette{"minecraft:water[level=0]",
                                           "minecraft:red_stained_glass_pane",
                                           "minecraft:redstone_lamp[lit=true]",
                                           "minecraft:redstone_lamp[lit=false]",
                                           "minecraft:cave_air",
                                           "minecraft:unheard_of",
                                           "create:cogwheel"};
    const TempFolder folder;
    Warnings warnings;
    const auto path = folder.write("a.schem", schem_file(2, {7, 1, 1}, palette, {0, 1, 2, 3, 4, 5, 6}));
    const SceneData scene = load_scene(path, {}, warnings);
    CHECK(material_at(scene, {0, 0, 0}).ior == 1.33F);
    CHECK(material_at(scene, {1, 0, 0}).kind == MaterialKind::glass);
    CHECK(material_at(scene, {2, 0, 0}).emission > 0);
    CHECK(material_at(scene, {3, 0, 0}).emission == 0);
    CHECK(listing(scene, Detail::colours).ends_with("5 0 0 128 128 128\n6 0 0 128 128 128\n"));
    REQUIRE(warnings.messages.size() == 1);
    CHECK(warnings.messages[0].ends_with("create:cogwheel, unheard_of"));
}

TEST_CASE("blocks that Minecraft does not draw are empty, or the water in them") {
    const std::vector<std::string> palette{"minecraft:barrier",      "minecraft:light_gray_wool",
                                           "minecraft:light",        "minecraft:structure_void",
                                           "minecraft:__reserved__", "minecraft:piston_head",
                                           "minecraft:moving_piston"};
    const std::vector blocks{0, 1, 2, 3, 4, 5, 6};
    CHECK(listing(load_bytes("a.schem", schem_file(3, {7, 1, 1}, palette, blocks))) == "0 0 0\n4 0 0\n");
    CHECK(listing(load_bytes("a.litematic", litematic_file({}, {7, 1, 1}, palette, blocks))) ==
          "0 0 0\n4 0 0\n");
    const SceneData wet = load_bytes("a.schem", schem_file(2, {2, 1, 1},
                                                           {"minecraft:light[level=15,waterlogged=true]",
                                                            "minecraft:barrier[waterlogged=false]"},
                                                           {0, 1}));
    CHECK(wet.tree.voxel_count() == 1);
    CHECK(material_at(wet, {0, 0, 0}).ior == 1.33F);
}

TEST_CASE(".npy is indexed [x, y, z] in either order and of any type") {
    const bool fortran = GENERATE(false, true);
    const auto [type, one] = GENERATE(table<std::string, std::string>({{"|b1", "\1"},
                                                                       {"<u2", little('\0', '\1')},
                                                                       {">i4", big(7)},
                                                                       {"<f2", little('\0', '\x38')},
                                                                       {">f8", big(0.5)}}));
    CAPTURE(fortran, type);
    std::string data;
    for (const int cell : arms(fortran ? "zyx" : "xyz")) data += cell != 0 ? one : std::string(one.size(), 0);
    CHECK(listing(load_bytes("a.npy", npy_file(type, "2, 3, 4", data, fortran))) == kArmsZUp);
}

TEST_CASE(".npy labels have a colour each, and densities a threshold") {
    const SceneData labels = load_bytes("a.npy", npy_file("|u1", "4, 1, 1", "\2\3\2\1"));
    CHECK(labels.attributes.table.size() == 3);
    CHECK(labels.attributes.view()[0] == labels.attributes.view()[2]);
    LoadOptions options;
    options.threshold = 0.5;
    const std::string densities = npy_file("<f4", "1, 1, 4", little(0.75F, 0.5F, NAN, 9.0F));
    CHECK(listing(load_bytes("a.npy", densities, options)) == "0 0 0\n0 0 3\n");
}

TEST_CASE("options that a kind of scene has no use for share a warning, and change nothing") {
    const auto [name, bytes, ignored] = GENERATE(table<std::string, std::string, std::string>({
        {"a.vox", vox_file(kDot), "--voxel-size, --solid, --grid, --threshold"},
        {"a.npy", npy_file("|u1", "1, 1, 1", "\1"), "--voxel-size, --solid, --grid"},
        {"a.obj", "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3\n", "--grid, --threshold"},
    }));
    const TempFolder folder;
    const std::string path = folder.write(name, bytes);
    Warnings warnings;
    const SceneData plain = load_scene(path, {}, warnings);
    CHECK(warnings.messages.empty());
    const LoadOptions all{.voxel_size = 2, .solid = true, .grid = "fog", .threshold = 0.5};
    CHECK(listing(load_scene(path, all, warnings)) == listing(plain));
    CHECK(warnings.messages == std::vector{path + ": this kind of scene ignores " + ignored});
}

TEST_CASE("the options --resolution and --up warn where they do nothing") {
    const std::string dot = vox_file(kDot);
    CHECK(warnings_of("a.vox", dot, {.resolution = 7}).ends_with("ignores --resolution\n"));
    CHECK(warnings_of("a.vox", dot, {.resolution_was_given = true}).ends_with("ignores --resolution\n"));
    CHECK(warnings_of("a.vox", dot, {.up = UpAxis::y}).empty());
    CHECK(warnings_of("a.svo", saved(load_bytes("a.vox", dot), "a.svo"), {.up = UpAxis::y})
              .ends_with("ignores --up\n"));
    CHECK(warnings_of("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", {.resolution = 7}).empty());
}

TEST_CASE("a built-in scene warns that it ignores the option --solid") {
    Warnings warnings;
    CHECK(load_scene("builtin:menger", {.resolution = 3, .solid = true}, warnings).tree.voxel_count() == 20);
    CHECK(warnings.messages ==
          std::vector<std::string>{"builtin:menger: this kind of scene ignores --solid"});
}

TEST_CASE(".vdb grids are Y-up, and are chosen by name or index") {
    // Grid 0, "zeta", is the arms as booleans, with voxels of 0.5 units. Grid 1, "Cd", is one voxel of (1,
    // 0.5, 0). Grid 2, "fog", is one tile of 8^3 voxels of density 0.25, and one voxel of density 1.
    const std::string file = read_file(source_path("tests/io/data/grids.vdb"));
    if (!VOXSTAGE_OPENVDB) {
        CHECK(load_error("a.vdb", file).ends_with("-DVOXSTAGE_OPENVDB=ON"));
        SKIP("built without OpenVDB");
    }
    const SceneData first = load_bytes("a.vdb", file);
    CHECK(listing(first) == kArmsFromYUp);
    CHECK(in_source(first, {1.5, 3.5, 0.5}) == glm::dvec3(0.5, 0, 0));
    LoadOptions options;
    options.grid = "Cd";
    CHECK(listing(load_bytes("a.vdb", file, options), Detail::colours) == "0 0 0 255 188 0\n");
    options.grid = "2";
    CHECK(load_bytes("a.vdb", file, options).tree.voxel_count() == 513);
    options.threshold = 0.25;
    CHECK(load_bytes("a.vdb", file, options).tree.voxel_count() == 1);
    options.grid = "3";
    CHECK(load_error("a.vdb", file, options).ends_with(R"(0 "zeta", 1 "Cd", 2 "fog")"));
    for (std::size_t size = 1; size < file.size(); size += file.size() / 20) {
        CHECK(load_error("a.vdb", file.substr(0, size)) != "no error");
    }
}
