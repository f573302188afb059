#include "tests/io/mesh/loading.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

SceneData square_with(Loader& loader, const std::string& statements) {
    loader.folder.write("image.tga", kImage);
    loader.folder.write("a.mtl", "newmtl paint\n" + statements + "\n");
    return loader.load("a.obj", "mtllib a.mtl\n" + kObjQuad);
}

}  // namespace

TEST_CASE("an OBJ square reads the same however it is written") {
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    const std::vector<std::string> files{
        "v 0 -.0 +0.\rv 1e0 0 0\rv 10E-1 .1e1 0\rv 0 1 0\rf 1 2 3 4\r",
        "v 0,0 0,0 0,0\nv 1,0 0 0\nv 1, 1, 0\nv 0 1 0\nf 1 2 3 4\n",
        "V 0 0 0\r\n\tV\t1\t0\t0 \r\n\r\nV 1 1 0#tip\r\nV 0 1 0\r\nF 1 2 3 4\r\n\x1A",
        "v 0 0 0 1\nv 1 0 0 1\nv 1 1 0 1\nv 0 1 0 1\nf 1 2 3 4\n",
        "v 1e-400 0.1-300 0;\nv 1.0f 0.f 0\nv 0.1D+01 10d-1 0 // tip\nv 0 1 0\nf 1 2 3 4 // all\n",
        "# from C:\\models\\\n" + vertices + "f 1 2 \\\r\n 3 \\ \n4\n",
        "f 1 2 3 4\n" + vertices,
        "v 9 9 9\n\xEF\xBB\xBF" + vertices + "f -4 -3 -2 -1\nv 7 7 7\n",
        vertices + "vt 0\nvt 1.#QNAN -1.#IND\nvn nan nan nan\no a\ng\ns off\nf 1/1/1 2//1 3/2 4/\n",
        "#" + std::string(600'000, 'x') + "\n" + vertices + "fo 1 2 3 4\n",
    };
    Loader loader;
    for (const std::string& file : files) {
        CAPTURE(file.substr(0, 200));
        const SceneData scene = loader.load("a.obj", file);
        CHECK(scene.tree.size() == glm::ivec3(8, 8, 1));
        CHECK(scene.tree.voxel_count() == 64);
        CHECK(loader.warnings.empty());
    }
}

TEST_CASE("what spoils an OBJ vertex is left out, with a warning") {
    const std::vector<std::array<std::string, 2>> cases{{"v 1.0+e2 1.0.3 0", "ends of malformed numbers"},
                                                        {"v 1 1 0 red", "words after a vertex"},
                                                        {"v 1 1 0 0.5", "weights"},
                                                        {"v1.2 exporter\nv 1 1 0", "\"v1.2\""}};
    for (const auto& [third, what] : cases) {
        CAPTURE(third);
        Loader loader;
        const SceneData scene = loader.load("a.obj", "v 0 0 0\nv 1 0 0\n" + third + "\nv 0 1 0\nf 1 2 3 4\n");
        CHECK(scene.tree.voxel_count() == 64);
        CHECK_THAT(loader.warnings, MENTIONS(what));
    }
}

TEST_CASE("an OBJ far from the origin keeps its centimetres") {
    Loader loader;
    loader.options.voxel_size = 0.01;
    const SceneData scene =
        loader.load("a.obj", "v 5000000.1 0 0\nv 5000000.195 0 0\nv 5000000.1 0.025 0\nf 1 2 3\n");
    CHECK(scene.tree.size() == glm::ivec3(10, 3, 1));
    CHECK(loader.warnings.empty());
}

TEST_CASE("OBJ vertex colours have one range for the file, and leave other faces their material") {
    Loader loader;
    CHECK(colour_at(loader.load("a.obj", "v 0 0 0 1 1 0\nv 1 0 0 200 0 0\n"), {0, 0, 0}) == "010100");
    CHECK(colour_at(loader.load("a.obj", "v 0 0 0 1 0.2 0\nv 1 0 0 1.01 0 0\n"), {0, 0, 0}) == "ff3300");
    CHECK(colour_at(loader.load("a.obj", "v 0 0 0\nv 1 0 0\n#MRGB ff102030ff000000\n"), {0, 0, 0}) ==
          "102030");
    const SceneData mixed = loader.load(
        "a.obj",
        "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\nf 4 5 6\n");
    CHECK(colour_at(mixed, {0, 0, 0}) == "ff0000");
    CHECK(colour_at(mixed, {0, 0, 7}) == "c8c8c8");
}

TEST_CASE("MTL colours and texture options") {
    Loader loader;
    const auto corners = [&](const std::string& statements) {
        return corner_colours(square_with(loader, statements));
    };
    CHECK(corners("Kd .2") == "333333 333333 333333 333333");
    CHECK(corners("KD 255 51 1 # bytes") == "ff3301 ff3301 ff3301 ff3301");
    CHECK(corners("map_Kd -o 0.5 image.tga # moved") == "00ff00 ff0000 empty 0000ff");
    CHECK(corners("map_Kd -s -1 1 -blendu on -mm 0 1 image.tga") == "00ff00 ff0000 empty 0000ff");
    CHECK(corners("map_Kd -o -0.5 0 0 -clamp on image.tga") == "ff0000 ff0000 0000ff 0000ff");
    CHECK(corners("map_Kd image.tga\nmap_d -s 1 -1 image.tga") == "ff0000 empty 0000ff empty");
    CHECK(loader.warnings.empty());
}

TEST_CASE("a translucent MTL material is glass, and both ends of d and Tr are opaque") {
    Loader loader;
    const auto look = [&](const char* statements) {
        return look_at(square_with(loader, statements), {0, 0, 0});
    };
    for (const char* opaque : {"d 1", "d 0", "Tr 1", "Tr 0", "d 1\nTr 0.5", "map_Kd image.tga"})
        CHECK(look(opaque) == Material{});
    CHECK(look("Tr 0.7").kind == MaterialKind::glass);
    CHECK(look("d 0.25\nNi 1.25") == Material{.kind = MaterialKind::glass, .weight = 0.75F, .ior = 1.25F});
    CHECK(look("Ke 40 20 0").emission == 40);
    CHECK(look("Tf 1 1 1") == Material{});
    CHECK(loader.warnings.empty());
    CHECK(look("Tf 0.2 0.2 0.2") == Material{});
    CHECK_THAT(loader.warnings, MENTIONS("the transparency in Tf"));
}

TEST_CASE("map_d takes the grey of a mask without alpha, but not of the colour's own image") {
    Loader loader;
    std::string opaque(kImage);
    opaque.back() = '\xFF';
    loader.folder.write("opaque.tga", opaque);
    CHECK(corner_colours(square_with(loader, "Kd 1\nmap_d -s -1 1 opaque.tga")) ==
          "ffffff empty ffffff empty");
    CHECK(corner_colours(square_with(loader, "map_Kd opaque.tga\nmap_d opaque.tga")) ==
          "ff0000 00ff00 0000ff ffffff");
}

TEST_CASE("OBJ vertex colours hide neither a texture nor, if all are white, a material's colour") {
    Loader loader;
    loader.folder.write("image.tga", kImage);
    const auto corners = [&](const char* colour, const std::string& statements) {
        loader.folder.write("a.mtl", "newmtl paint\n" + statements + "\n");
        const std::string vertices =
            fmt::format("v 0 0 0 {0}\nv 1 0 0 {0}\nv 1 1 0 {0}\nv 0 1 0 {0}\n", colour);
        return corner_colours(
            loader.load("a.obj", "mtllib a.mtl\n" + vertices + kObjQuad.substr(kObjQuad.find("vt"))));
    };
    CHECK(corners("1.0 1.0 1.0", "Kd 1 0 0") == "ff0000 ff0000 ff0000 ff0000");
    CHECK(corners("0.2 0.2 0.2", "Kd 1 0 0") == "333333 333333 333333 333333");
    CHECK(corners("0.2 0.2 0.2", "map_Kd image.tga") == "ff0000 00ff00 0000ff empty");
}

TEST_CASE("filling a mesh warns that glass beside opaque parts gets an opaque core") {
    Loader loader;
    loader.options.solid = true;
    loader.folder.write("a.mtl", "newmtl paint\nnewmtl pane\nd 0.5\n");
    loader.load("a.obj", "mtllib a.mtl\n" + kObjQuad + "usemtl pane\nf 1 2 3\n");
    CHECK_THAT(loader.warnings, MENTIONS("an opaque core"));
}

TEST_CASE("MTL libraries and materials are found as people name them") {
    Loader loader;
    std::filesystem::create_directory(loader.folder / "sub");
    loader.folder.write("sub/image.tga", kImage);
    loader.folder.write("sub/deep.mtl", "newmtl paint\nmap_Kd image.tga\n");
    loader.folder.write("one two.mtl", "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\n");
    loader.folder.write("three.mtl", "newmtl Sky # blue\nKd 0 0 1\n");
    const auto colour = [&](const std::string& start) {
        return colour_at(loader.load("a.obj", start + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), {0, 0, 0});
    };
    CHECK(colour("mtllib one two.mtl three.mtl\nusemtl Material #2") == "00ff00");
    CHECK(colour("usemtl sky # any\nmtllib one two.mtl THREE.MTL # both") == "0000ff");
    CHECK(colour("mtllib three.mtl") == "0000ff");
    CHECK(colour_at(loader.load("a.obj", "mtllib sub\\deep.mtl\n" + kObjQuad), {0, 7, 0}) == "ff0000");
    CHECK(loader.warnings.empty());
}

TEST_CASE("materials and textures are found under awkward names") {
    Loader loader;
    std::filesystem::create_directory(loader.folder / "tex");
    loader.folder.write("tex/grün 1.tga", kImage);
    const std::string name = GENERATE("tex\\grün 1.tga", "./TEX/grün 1.TGA", "C:\\Users\\me\\tex\\grün 1.tga",
                                      "tex/gr%C3%BCn%201.tga", "-bm 1 tex/grün 1.tga");
    CAPTURE(name);
    loader.folder.write("my model.mtl", "\xEF\xBB\xBFnewmtl paint\r\nKd 0 0 0\r\nmap_Kd " + name + "\r\n");
    const SceneData scene = loader.load("é a.obj", "\xEF\xBB\xBFmtllib my model.mtl\n" + kObjQuad);
    CHECK(corner_colours(scene) == "ff0000 00ff00 0000ff empty");

    CHECK(loader.warnings.empty());
}

TEST_CASE("what is missing or unreadable is named in a warning, and the base colour is used") {
    Loader loader;
    CHECK(colour_at(loader.load("a.obj", "mtllib b.mtl\n" + kObjQuad), {0, 0, 0}) != "empty");
    CHECK_THAT(loader.warnings, MENTIONS("b.mtl"));

    loader.folder.write("junk.png", "no image");
    loader.folder.write("cut.hdr", std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 16\n\2\2") +
                                       '\0' + "\20\210@");
    const std::string name = GENERATE("gone away.png", "junk.png", "cut.hdr");
    loader.folder.write("b.mtl", "newmtl paint\nKd 1 0.2 0\nmap_Kd " + name);
    CHECK(colour_at(loader.load("a.obj", "mtllib b.mtl\n" + kObjQuad), {0, 0, 0}) == "ff3300");
    CHECK_THAT(loader.warnings, MENTIONS(name));
}

TEST_CASE("one warning names each thing that an OBJ loses") {
    Loader loader;
    loader.folder.write("a.mtl",
                        "newmtl paint\nbump b.png\nKd spectral x.rfl\nnewmtl unused\nmap_Ks c.png\n");
    loader.load("a.obj", "My model\nmtllib a.mtl\n" + kObjQuad +
                             "l 1 2\nl 2 3\np 1\nsurf 0 1\nf 1 2\nusemtl gone\nf 1 2 3\n");
    CHECK(std::ranges::count(loader.warnings, '\n') == 1);
    for (const char* name : {"a.obj: left out", "lines,", "points", "free-form", "fewer than three", "bump",
                             "spectral", "\"gone\"", "\"my\""})
        CHECK_THAT(loader.warnings, MENTIONS(name));
    CHECK_THAT(loader.warnings, !MENTIONS("map_ks"));
}

TEST_CASE("an OBJ that is cut within a line is refused, and one that only lacks the last newline is not") {
    const std::string start = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\r\n";
    Loader loader;
    for (const char* cut :
         {"f", "f 1 3", "f 1 3 ", "f 1 3 -", "f 1 3 4 \\", "f 1/1 3/1 4", "f 1/1 3/1 4/", "f 1//1 3//1 4//",
          "f 1/1/1 3/1/1 4/1", "v", "v 1 2", "v 1 2 3e", "v 1 2 3 1 1", "vt 1", "vn 0 1"}) {
        CAPTURE(cut);
        CHECK_THROWS_WITH(loader.load("a.obj", start + cut), MENTIONS("a.obj: the file is cut short"));
    }
    for (const char* whole : {"f 1 3 4", "f -4 -2 -1 ", "f 1/1/1 3/1/1 4/1/1", "f 1 3 4\nv 1 2 3",
                              "f 1 3 4\n# the e", "f 1 3 4\ng side"}) {
        CAPTURE(whole);
        CHECK(loader.load("a.obj", start + whole).tree.voxel_count() == 64);
    }
    CHECK(loader.warnings.empty());
}

TEST_CASE("a damaged OBJ gets an error that names the line and the cause") {
    const std::string start = "v 0 0 0\r\n\r\nv 1 0 0\r\n";
    const std::vector<std::array<std::string, 2>> cases{
        {"", "empty"},
        {"these words are no mesh at all\n", "no triangles or points"},
        {std::string("\xFF\xFEv\0", 4), "UTF-16"},
        {start + "v 0 1 0\nf 1 2 9\n", "line 5, \"f 1 2 9\": vertex 9 is out of range"},
        {start + "v 0 1 0\nf 0 1 2\n", "vertex 0 is out of range"},
        {start + "f 1 2 -3\nv 0 1 0\n", "vertex -3 is out of range"},
        {start + "v 0 1 0\nf 1 2 x\n", "\"x\" is not the number of a vertex"},
        {start + "v 0 nan 0\nf 1 2 3\n", "not a number"},
        {start + "v 0 x1 0\n", "line 4, \"v 0 x1 0\": \"x1\" is not a number"},
        {start + "v0 1 0\n", "a space must follow"},
    };
    Loader loader;
    for (const auto& [bytes, cause] : cases)
        CHECK_THROWS_WITH(loader.load("a.obj", bytes), MENTIONS("a.obj") && MENTIONS(cause));
}
