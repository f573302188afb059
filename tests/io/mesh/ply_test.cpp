#include "svo/build/builder.hpp"
#include "svo/io/core/bytes.hpp"
#include "tests/io/mesh/loading.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

std::string header(std::string_view format, std::string_view vertices, std::string_view rest,
                   std::string_view type = "float") {
    return fmt::format(
        "ply\nformat {0} 1.0\nelement vertex {1}\nproperty {3} x\nproperty {3} y\nproperty {3} "
        "z\n{2}end_header\n",
        format, vertices, rest, type);
}

const std::string kOneFace = "element face 1\nproperty list uchar int vertex_indices\n";
const std::string kColours = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
const std::string kSquare = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace

TEST_CASE("a PLY square reads the same however it is saved") {
    const std::string text = header("ascii", "4", kOneFace) + kSquare + "4 0 1 2 3";
    std::string little = header("binary_little_endian", "4", kOneFace, "char");
    std::string big = header("binary_big_endian", "4", kOneFace, "char");
    for (std::string* file : {&little, &big})
        append_values(*file, std::array<char, 13>{10, 0, 0, 11, 0, 0, 11, 1, 0, 10, 1, 0, 4});
    append_values(little, 0, 1, 2, 3);
    append_values(big, 0, 1 << 24, 2 << 24, 3 << 24);
    const std::string strip =
        header("ascii", "5", "element tristrips 1\nproperty list int int vertex_indices\n") + kSquare +
        "9 9 9\n5 0 1 3 2 -1\n";
    const std::string faces_first =
        "ply\nformat ascii 1.0\n" + kOneFace + header("ascii", "4", "").substr(21) + "4 0 1 2 3\n" + kSquare;

    Loader loader;
    for (const std::string& file :
         {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n"),
          "\xEF\xBB\xBF" + text, replaced(text, " ", "\t"), replaced(text, "z\n", std::string("z\0\n", 3)),
          replaced(text, "uchar int", "uchar int64"), little, big, strip, faces_first}) {
        CAPTURE(file);
        const SceneData scene = loader.load("a.PLY", file);
        CHECK(scene.tree.size() == glm::ivec3(8, 8, 1));
        CHECK(scene.tree.voxel_count() == 64);
    }
}

TEST_CASE("a PLY polygon with a notch keeps it") {
    Loader loader;
    const SceneData scene = loader.load(
        "a.ply", header("ascii", "5", kOneFace) + "0 0 0\n8 0 0\n8 8 0\n4 2 0\n0 8 0\n5 0 1 2 3 4\n");
    CHECK(colour_at(scene, {4, 1, 0}) != "empty");
    CHECK(colour_at(scene, {4, 4, 0}) == "empty");
}

TEST_CASE("PLY colours come from vertices, faces or a texture") {
    Loader loader;
    const auto point = [&](std::string_view type, const char* values) {
        return colour_at(
            loader.load("a.ply", header("ascii", "1", replaced(kColours, "uchar", type)) + "0 0 0 " + values),
            {0, 0, 0});
    };
    CHECK(point("uchar", "255 51 1") == "ff3301");
    CHECK(point("float", "1 0.2 0") == "ff3300");
    CHECK(point("ushort", "65535 13107 0") == "ff3300");
    CHECK(colour_at(
              loader.load("a.ply", header("ascii", "4", kOneFace + kColours) + kSquare + "4 0 1 2 3 1 2 3\n"),
              {3, 3, 0}) == "010203");

    loader.folder.write("My Image.tga", kImage);
    const std::string textured =
        header("ascii", "4",
               "comment TextureFile My Image.tga\n" + kOneFace + "property list uchar float texcoord\n");
    CHECK(corner_colours(loader.load("a.ply", textured + kSquare + "4 0 1 2 3 8 0 0 1 0 1 1 0 1\n")) ==
          "ff0000 00ff00 0000ff ffffff");
}

TEST_CASE("the range of a PLY's colours is decided for the whole file") {
    Loader loader;
    const auto first_of_two = [&](std::string_view type, const char* first, const char* second) {
        const std::string rows = fmt::format("0 0 0 {}\n1 0 0 {}\n", first, second);
        return colour_at(loader.load("a.ply", header("ascii", "2", replaced(kColours, "uchar", type)) + rows),
                         {0, 0, 0});
    };
    CHECK(first_of_two("float", "1 1 0", "200 0 0") == "010100");
    CHECK(first_of_two("float", "1 1 0", "0 nan 0") == "ffff00");
    CHECK(first_of_two("double", "1 0.2 0", "1.02 0 0") == "ff3300");
    CHECK(first_of_two("ushort", "200 1 0", "0 0 255") == "c80100");
    CHECK(first_of_two("ushort", "200 1 0", "0 0 65535") == "010000");
    CHECK(first_of_two("int", "13107 0 0", "0 0 65535") == "330000");
    CHECK(first_of_two("char", "-1 51 0", "0 0 0") == "ff3300");
}

TEST_CASE("PLY colours may be packed, or be those of Gaussian splats") {
    Loader loader;
    for (const char* type : {"uint", "float"}) {
        std::string file = header("binary_little_endian", "1", fmt::format("property {} rgb\n", type));
        append_values(file, std::array<float, 3>{}, 0xFF902030);  // As a float, a signalling NaN.
        CHECK(colour_at(loader.load("a.ply", file), {0, 0, 0}) == "902030");
    }
    const std::string splat =
        "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\nproperty float scale_0\n";
    CHECK(colour_at(loader.load("a.ply", header("ascii", "1", splat) + "0 0 0 9 0 -9 1\n"), {0, 0, 0}) ==
          "ff8000");
    CHECK_THAT(loader.warnings, MENTIONS("shapes and opacities of Gaussian splats"));
}

TEST_CASE("PLY faces give the colour where all vertices are white, and lost colours are named") {
    Loader loader;
    const auto colour = [&](const char* of_vertices) {
        const std::string rows =
            fmt::format("0 0 0 {0}\n1 0 0 {0}\n0 1 0 {0}\n3 0 1 2 255 0 0\n", of_vertices);
        return colour_at(loader.load("a.ply", header("ascii", "3", kColours + kOneFace + kColours) + rows),
                         {0, 0, 0});
    };
    CHECK(colour("255 255 255") == "ff0000");
    CHECK(loader.warnings.empty());
    CHECK(colour("1 2 3") == "010203");
    CHECK_THAT(loader.warnings, MENTIONS("the colours of faces") && !MENTIONS("fractions"));
    colour("0.9 0.5 0.1");
    CHECK_THAT(loader.warnings, MENTIONS("the fractions of colours"));
}

TEST_CASE("points that a depth camera missed are skipped and counted, and edges are named") {
    Loader loader;
    const SceneData scene = loader.load(
        "a.ply",
        header("ascii", "5", kColours + "element edge 1\nproperty int vertex1\n") +
            "nan NaN -nan(ind) 9 9 9\n0 0 0 1 2 3\n1 inf 0 9 9 9\n-1.#IND 0 0 9 9 9\n1 0 0 4 5 6\n0\n");
    CHECK(colour_at(scene, {0, 0, 0}) + colour_at(scene, {7, 0, 0}) == "010203040506");
    CHECK_THAT(loader.warnings, MENTIONS("3 of 5 points") && MENTIONS("\"edge\""));
}

TEST_CASE("survey coordinates in the millions keep their centimetres") {
    const bool binary = GENERATE(false, true);
    std::string file = header(binary ? "binary_little_endian" : "ascii", "200", kColours, "double");
    for (int i = 0; i < 200; ++i) {
        const std::array p{4'500'000 + 0.01 * i, 5'400'000.55 + 0.02 * i, 312.0};
        if (binary) append_values(file, p, std::array<std::uint8_t, 3>{static_cast<std::uint8_t>(i), 0, 9});
        if (!binary) file += fmt::format("{:.2f} {:.2f} {} {} 0 9\n", p[0], p[1], p[2], i);
    }
    Loader loader;
    loader.options.voxel_size = 0.01;
    const SceneData scene = loader.load("a.ply", file);
    REQUIRE(scene.tree.voxel_count() == 200);
    for (int i = 0; i < 200; ++i) REQUIRE(colour_at(scene, {i, 2 * i, 0}) == fmt::format("{:02x}0009", i));
    CHECK((scene.source_from_cells * glm::dvec4(0.5, 0.5, 0.5, 1)).y == Approx(5'400'000.55).epsilon(1e-12));
}

TEST_CASE("a written PLY of the widest scene reads back exactly") {
    Loader loader;
    const std::vector<Voxel> voxels{
        {glm::ivec3(0), {1, 2, 3}}, {{7, 40000, 3}, {4, 5, 6}}, {glm::ivec3(kMaxSide - 1), {7, 8, 9}}};
    save_scene(build_scene(voxels, loader), loader.folder / "a.ply", loader);
    loader.options.up.reset();
    loader.options.voxel_size = 1;
    const SceneData scene = load_scene(loader.folder / "a.ply", loader.options, loader);
    REQUIRE(scene.tree.voxel_count() == 3);
    CHECK(colour_at(scene, voxels[0].cell) + colour_at(scene, voxels[1].cell) +
              colour_at(scene, voxels[2].cell) ==
          "010203040506070809");
}

TEST_CASE("an empty scene written as PLY reads back, with a warning") {
    Loader loader;
    save_scene({}, loader.folder / "a.ply", loader);
    CHECK(load_scene(loader.folder / "a.ply", {}, loader).tree.voxel_count() == 0);
    CHECK_THAT(loader.warnings, MENTIONS("a.ply: the file has no points"));
}

TEST_CASE("a damaged PLY gets an error that names the cause") {
    const std::string square = header("ascii", "4", kOneFace) + kSquare;
    const std::vector<std::array<std::string, 2>> cases{
        {"solid", "not a PLY file"},
        {"ply\nformat ascii 1.0\n", "end_header"},
        {"ply\nformat ascii 1.0\nend_header\n", "one table of vertices"},
        {header("ascii", "0", kOneFace) + "3 0 1 2\n", "vertex 0"},
        {header("morse", "1", "") + "1 2 3\n", "format"},
        {header("ascii", "-1", ""), "malformed"},
        {header("ascii", "1", "", "quad") + "1 2 3\n", "quad"},
        {header("binary_little_endian", "2147483648", "") + kSquare, "claims 2147483648 rows"},
        {header("ascii", "1", "element nothing 9999999999999\n") + "1 2 3\n", "claims 9999999999999 rows"},
        {header("ascii", "1", "") + "1;5 2 3\n", "\"1;5\" is not a number"},
        {header("ascii", "2", "") + "1 inf 3\n1 nan 3\n", "infinite or not a number"},
        {header("ascii", "2", "") + "1 2 3 9\n4 5 6 9\n", "more than its header describes"},
        {square + "3 0 1 4\n", "vertex 4"},
        {square + "3 0 1 -1\n", "vertex -1"},
        {square + "2000000000 0 1 2\n", "cut short"},
        {square + "3 0 1     ", "cut short"},
    };
    Loader loader;
    for (const auto& [bytes, cause] : cases)
        CHECK_THROWS_WITH(loader.load("a.ply", bytes), MENTIONS("a.ply") && MENTIONS(cause));
}
