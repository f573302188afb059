#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "svo/io/core/bytes.hpp"
#include "svo/io/core/formats.hpp"
#include "tests/io/mesh/loading.hpp"
#include "tests/support/voxel_oracle.hpp"

using namespace voxstage;
using namespace voxstage::test;
using nlohmann::json;

namespace {

const std::string kObjQuad =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n";

/// A textured unit square, after `patch` (a JSON Patch) has changed it.
std::string glb_quad(std::string_view patch = "[]", std::uint16_t last_index = 3) {
    std::string data;
    append_values(data, std::array<float, 12>{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
                  std::array<float, 8>{0, 1, 1, 1, 1, 0, 0, 0},
                  std::array<std::uint16_t, 6>{0, 1, 2, 0, 2, last_index});
    data.append(kImage).append(2, '\0');
    std::string text = json::parse(R"({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"bufferView": 3, "mimeType": "image/tga"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
                      {"bufferView": 2, "componentType": 5123, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 32},
                        {"buffer": 0, "byteOffset": 80, "byteLength": 12}, {"buffer": 0, "byteOffset": 92, "byteLength": 34}],
        "buffers": [{"byteLength": 128}]})")
                           .patch(json::parse(patch))
                           .dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::string file = "glTF";
    append_values(file, 2, static_cast<int>(28 + text.size() + data.size()), static_cast<int>(text.size()));
    append_values(file.append("JSON").append(text), static_cast<int>(data.size()));
    return file.append("BIN\0", 4).append(data);
}

std::string with(std::string_view path, std::string_view value) {
    return glb_quad(fmt::format(R"([{{"op": "add", "path": "{}", "value": {}}}])", path, value));
}

std::string binary_stl(std::uint32_t claimed_triangles) {
    std::string file = "solid, but binary";
    file.resize(80, ' ');
    append_values(file, claimed_triangles, std::array<float, 12>{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0},
                  std::uint16_t{0});
    return file;
}

/// Nodes that each have the next as `children` children.
std::string node_chain(int length, int children) {
    json nodes;
    for (int i = 1; i < length; ++i) nodes.push_back({{"children", std::vector(children, i)}});
    nodes.push_back({{"mesh", 0}});
    return with("/nodes", nodes.dump());
}

}  // namespace

TEST_CASE("each mesh of the corpus has its count and box, and is voxelized into that box") {
    SKIP_WITHOUT_CORPUS();
    const json expected = json::parse(read_file(corpus_path("expected.json")));
    REQUIRE(!expected.at("meshes").empty());
    for (const json& file : expected.at("meshes")) {
        const auto path = corpus_path(file.at("path").get<std::string>());
        CAPTURE(path);
        Loader loader;
        const Mesh mesh =
            path.extension() == ".ply" ? parse_ply(read_file(path), {}, loader) : import_mesh(path, loader);
        CHECK(mesh.triangles.size() == file.value("triangles", 0U));
        if (file.contains("points")) CHECK(mesh.positions.size() == file.at("points").get<std::size_t>());

        loader.options.up.reset();
        loader.options.resolution = 200;
        const SceneData scene = load_scene(path, loader.options, loader);
        const glm::dvec3 near = scene.source_from_cells[3];
        const glm::dvec3 far = scene.source_from_cells * glm::dvec4(scene.tree.size(), 1);
        const double cell = scene.source_from_cells[0][0];
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] = std::minmax_element(mesh.positions.begin(), mesh.positions.end(),
                                                         [&](auto a, auto b) { return a[axis] < b[axis]; });
            CHECK((*low)[axis] == Approx(file.at("bbox_min")[axis].get<double>()).margin(1e-5));
            CHECK((*high)[axis] == Approx(file.at("bbox_max")[axis].get<double>()).margin(1e-5));
            CHECK(glm::min(near, far)[axis] == Approx((*low)[axis]).margin(cell));
            CHECK(glm::max(near, far)[axis] == Approx((*high)[axis]).margin(cell));
        }
        const bool coloured = path.stem() == "fuze" || path.stem() == "Fox" ||
                              path.stem() == "CesiumMilkTruck" || file.contains("points");
        CHECK((scene.attributes.table.size() > 3) == coloured);
        CHECK(loader.warnings.empty());
    }
}

TEST_CASE("the bunny, open at its base, is filled without pockets or spills") {
    SKIP_WITHOUT_CORPUS();
    Loader loader;
    loader.options.resolution = 128;
    const SceneData shell = load_scene(corpus_path("mesh/stanford-bunny.obj"), loader.options, loader);
    loader.options.solid = true;
    const SceneData solid = load_scene(corpus_path("mesh/stanford-bunny.obj"), loader.options, loader);
    REQUIRE(enclosed_cells(shell) == 0);  // A flood would find no inside.
    CHECK(enclosed_cells(solid) == 0);

    // Cones from a point on the base add up to the volume, since those over the holes would be flat.
    const Mesh mesh = import_mesh(corpus_path("mesh/stanford-bunny.obj"), loader);
    double volume = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto corner = [&](int i) {
            return mesh.positions[triangle.vertices[i]] - glm::dvec3(0, 0.035, 0);
        };
        volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
    // Half of the shell lies outside.
    const double cell = solid.source_from_cells[0][0];
    const auto cells = static_cast<double>(2 * solid.tree.voxel_count() - shell.tree.voxel_count()) / 2;
    CHECK(cells * cell * cell * cell == Approx(volume).epsilon(0.01));
}

TEST_CASE("Y-up is rotated, not mirrored, and STL is Z-up") {
    Loader loader;
    loader.options.up.reset();
    loader.options.voxel_size = 1;
    const SceneData scene =
        loader.load("arms.OBJ", "v 0 0 0 1 1 1\nv 1 0 0 1 0 0\nv 0 2 0 0 1 0\nv 0 0 3 0 0 1\n");
    CHECK(scene.tree.size() == glm::ivec3(2, 4, 3));
    CHECK(colour_at(scene, {1, 3, 0}) == "ff0000");
    CHECK(colour_at(scene, {0, 3, 2}) == "00ff00");
    CHECK(colour_at(scene, {0, 0, 0}) == "0000ff");
    CHECK(scene.source_from_cells * glm::dvec4(0.5, 0.5, 0.5, 1) == glm::dvec4(0, 0, 3, 1));

    const std::string text =
        "solid a\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 2 0 0\r\nvertex 0 1 "
        "0\r\nendloop\r\nendfacet\r\nendsolid a\r\n";
    loader.options.voxel_size = 0.25;
    for (const std::string& stl : {binary_stl(1), binary_stl(1) + "\n", text, "\xEF\xBB\xBF" + text}) {
        CHECK(loader.load("a.stl", stl).tree.size() == glm::ivec3(8, 4, 1));
    }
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

TEST_CASE("an opacity map cuts out, and what is left moves to the origin") {
    Loader loader;
    loader.folder.write("mask.pgm", std::string_view("P5 3 1 255 \0\0\xFF", 14));
    loader.folder.write("a.mtl", "newmtl paint\nKd 1 1 1\nmap_d mask.pgm\n");
    const SceneData scene = loader.load("a.obj", "mtllib a.mtl\n" + kObjQuad);
    CHECK(scene.tree.size() == glm::ivec3(3, 8, 1));
    CHECK(scene.source_from_cells[3] == glm::dvec4(0.625, 0, 0, 1));
}

TEST_CASE("a cell that covers many texels takes their mean") {
    Loader loader;
    std::string stripes = "P5 64 64 255 ";
    for (int i = 0; i < 64 * 64; ++i) stripes += i % 2 == 0 ? '\x20' : '\x60';
    loader.folder.write("stripes.pgm", stripes);
    loader.folder.write("a.mtl", "newmtl paint\nmap_Kd stripes.pgm\n");
    CHECK(corner_colours(loader.load("a.obj", "mtllib a.mtl\n" + kObjQuad)) == "404040 404040 404040 404040");
}

TEST_CASE("an OBJ that floats cannot hold gets a warning") {
    Loader loader;
    loader.load("a.obj", "v 5000000.1 0 0\nv 5000001.2 0 0\nv 5000000.3 1 0\nf 1 2 3\n");
    CHECK_THAT(loader.warnings, MENTIONS("far from the origin"));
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

TEST_CASE("glTF textures, alpha modes, factors and node transforms") {
    Loader loader;
    const auto load = [&](const std::string& file) { return loader.load("a.glb", file); };
    CHECK(corner_colours(load(glb_quad())) == "ff0000 00ff00 0000ff ffffff");
    CHECK(colour_at(load(glb_quad()), {4, 3, 0}) == "ffffff");  // The other triangle touches this cell.
    CHECK(corner_colours(load(with("/materials/0/alphaMode", R"("MASK")"))) == "ff0000 00ff00 0000ff empty");
    CHECK(corner_colours(load(with("/nodes/0/scale", "[-1, 1, 1]"))) == "00ff00 ff0000 ffffff 0000ff");
    CHECK(colour_at(load(with("/materials/0/pbrMetallicRoughness/baseColorFactor", "[0.5, 1, 0, 1]")),
                    {7, 0, 0}) == "bcff00");

    const SceneData pair = load(with(
        "/nodes",
        R"([{"children": [1, 2], "scale": [1, 1, 2]}, {"mesh": 0}, {"mesh": 0, "translation": [0, 0, 1]}])"));
    CHECK(pair.tree.size() == glm::ivec3(4, 4, 8));
    CHECK(pair.tree.voxel_count() == 32);

    const auto material = [&](std::string_view text) {
        const SceneData scene = load(with("/materials", fmt::format("[{}]", text)));
        return scene.materials.at(scene.attributes.view()[0].material);
    };
    CHECK(material(R"({"emissiveFactor": [1, 0.5, 0]})").emission == 1);
    CHECK(material(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}})")
              .kind == MaterialKind::glass);
}

TEST_CASE("damaged and oversized meshes get an error that names the file and the cause") {
    const std::string vertices = "v 0 0 0\nv 1 0 0\n";
    const std::vector<std::array<std::string, 3>> cases{
        {"a.obj", "", "empty"},
        {"a.obj", "these words are no mesh at all\n", "no triangles or points"},
        {"a.obj", vertices + "v 0 1 0\nf 1 2 9\n", "out of range"},
        {"a.obj", vertices + "v 0 nan 0\nf 1 2 3\n", "not a number"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n", "cut short"},
        {"a.stl", binary_stl(0x8000'0001), "claims 2147483649 triangles"},
        {"a.stl", binary_stl(1).substr(0, 100), "cut short"},
        {"a.stl", binary_stl(0), "fewer than the file holds"},
        {"a.glb", glb_quad().substr(0, 700), "cut short"},
        {"a.glb", glb_quad("[]", 900), "vertices that are not there"},
        {"a.glb", with("/accessors/0/count", "2147483648"), "out of range"},
        {"a.glb", with("/accessors/0/type", R"("SCALAR")"), "three floats"},
        {"a.glb", with("/nodes/0/children", "[0]"), "loop"},
        {"a.glb", with("/nodes/0/mesh", "7"), "mesh 7"},
        {"a.glb", node_chain(40, 2), "two parents"},
        {"a.glb", node_chain(1000, 1), "nested"},
        {"a.glb", with("/extensionsRequired", R"(["EXT_meshopt_compression"])"), "EXT_meshopt_compression"},
        {"a.gltf", std::string(50'000, '[') + std::string(50'000, ']'), "nested"},
        {"a.gltf", "{\"asset\": ", "not valid glTF"},
    };
    Loader loader;
    for (const auto& [name, bytes, cause] : cases) {
        CHECK_THROWS_WITH(loader.load(name, bytes), MENTIONS(name) && MENTIONS(cause));
    }
}
