#include <nlohmann/json.hpp>

#include "svo/io/core/bytes.hpp"
#include "tests/io/mesh/loading.hpp"

using namespace voxstage;
using namespace voxstage::test;
using nlohmann::json;

namespace {

/// A GLB file that starts as a unit square with kImage on it.
class Glb {
public:
    Glb() {
        set("/meshes/0/primitives/0",
            {{"attributes",
              {{"POSITION", add<float>("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0})},
               {"TEXCOORD_0", add<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0})}}},
             {"indices", add<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3})},
             {"material", 0}});
        set("/images/0/bufferView", add_view(kImage));
    }

    std::size_t add_view(std::string_view bytes) {
        root_["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", data_.size()}, {"byteLength", bytes.size()}});
        data_.append(bytes).resize((data_.size() + 3) / 4 * 4);
        return root_["bufferViews"].size() - 1;
    }

    /// Returns the accessor's index.
    template <class T>
    std::size_t add(const std::string& type, const std::vector<T>& values, bool normalised = false) {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        const int component = sizeof(T) == 4 ? 5126 : 5119 + 2 * int{sizeof(T)} - int{std::is_signed_v<T>};
        const std::size_t view =
            add_view({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
        root_["accessors"].push_back({{"bufferView", view},
                                      {"componentType", component},
                                      {"count", values.size() / width},
                                      {"type", type},
                                      {"normalized", normalised}});
        return root_["accessors"].size() - 1;
    }

    Glb& set(const std::string& path, const json& value) {
        root_[json::json_pointer(path)] = value;
        return *this;
    }

    Glb& erase(const std::string& path, const char* key) {
        root_[json::json_pointer(path)].erase(key);
        return *this;
    }

    std::string bytes() {
        std::string text = set("/buffers/0/byteLength", data_.size()).root_.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        std::string file = "glTF";
        append_values(file, 2, static_cast<int>(28 + text.size() + data_.size()),
                      static_cast<int>(text.size()));
        append_values(file.append("JSON").append(text), static_cast<int>(data_.size()));
        return file.append("BIN\0", 4).append(data_);
    }

private:
    json root_ = json::parse(
        R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}], "textures": [{"source": 0}]})");
    std::string data_;
};

const std::string kPrimitive = "/meshes/0/primitives/0";
const std::string kPlainCorners = "ff0000 00ff00 0000ff ffffff";

std::string glb_quad() {
    return Glb().bytes();
}

std::string with(const std::string& path, std::string_view value) {
    return Glb().set(path, json::parse(value)).bytes();
}

/// Nodes that each have the next as `children` children.
std::string node_chain(int length, int children) {
    json nodes;
    for (int i = 1; i < length; ++i) nodes.push_back({{"children", std::vector(children, i)}});
    nodes.push_back({{"mesh", 0}});
    return with("/nodes", nodes.dump());
}

}  // namespace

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
}

TEST_CASE("glTF materials glow and are glass") {
    Loader loader;
    const auto load = [&](std::string_view text) { return loader.load("a.glb", with("/materials/0", text)); };
    const auto look = [&](std::string_view text) { return look_at(load(text), {0, 0, 0}); };
    CHECK(look(R"({"emissiveFactor": [1, 0.5, 0]})").emission == 1);
    const char* bright =
        R"({"emissiveFactor": [0.5, 0.25, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 100}}})";
    CHECK(look(bright).emission == 50);
    CHECK(colour_at(load(bright), {0, 0, 0}) == "ffbc00");
    CHECK(look(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]}})") ==
          Material{.kind = MaterialKind::glass, .weight = 0.75F});
    CHECK(look(R"({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 0.96]}})")
              .weight == 0.125F);
    CHECK(look(R"({"alphaMode": "BLEND"})") == Material{});
    CHECK(look(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}})") == Material{});
    CHECK(
        look(
            R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.25}, "KHR_materials_ior": {"ior": 2}}})") ==
        Material{.kind = MaterialKind::glass, .weight = 0.25F, .ior = 2, .density = 1 / 1.5F});
    CHECK(
        corner_colours(load(
            R"({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 1, 1, 1], "diffuseTexture": {"index": 0}}}})")) ==
        "bc0000 00ff00 0000ff bcffff");
    CHECK(look_at(load_scene(source_path("tests/io/faults/blend.gltf"), loader.options, loader), {0, 0, 0})
              .kind == MaterialKind::glass);

    Glb faint;
    faint.set(kPrimitive + "/attributes/COLOR_0", faint.add("VEC4", std::vector<std::uint8_t>(16, 55), true));
    const SceneData scene = loader.load("a.glb", faint.set("/materials/0", {{"alphaMode", "BLEND"}}).bytes());
    CHECK(colour_at(scene, {0, 0, 0}) == "808080");
    CHECK(look_at(scene, {0, 0, 0}) == Material{.kind = MaterialKind::glass, .weight = 0.75F});
    CHECK(loader.warnings.empty());
}

TEST_CASE("a dim glow keeps its hue, unless a texture has the colour") {
    Loader loader;
    const auto colour = [&](std::string_view text) {
        return colour_at(loader.load("a.glb", with("/materials/0", text)), {0, 0, 0});
    };
    CHECK(
        colour(
            R"({"emissiveFactor": [0.5, 0, 0], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})") ==
        "9c0000");  // A third.
    CHECK(colour(R"({"emissiveFactor": [0, 0, 0.5]})") == "d5d5ff");
    CHECK(loader.warnings.empty());
    colour(R"({"emissiveFactor": [0, 0, 1], "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    CHECK_THAT(loader.warnings, MENTIONS("the hue of emission"));
}

TEST_CASE("glTF points take their material's colour, and lines and hidden nodes add none") {
    Glb file;
    file.set("/materials/0", json::parse(R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})"));
    file.set(kPrimitive + "/mode", 0);
    file.set("/meshes/0/primitives/1",
             {{"mode", 1}, {"attributes", {{"POSITION", file.add<float>("VEC3", {9, 9, 9, 7, 7, 7})}}}});
    file.set(
        "/nodes",
        json::parse(
            R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [0, 0, 50], "scale": [0, 0, 0]}])"));
    Loader loader;
    const SceneData scene = loader.load("a.glb", file.bytes());
    CHECK(scene.tree.voxel_count() == 4);
    CHECK(corner_colours(scene) == "ff0000 ff0000 ff0000 ff0000");
}

TEST_CASE("more than 256 glTF materials share the nearest, with a warning") {
    Glb file;
    for (int i = 0; i < 300; ++i) {
        file.set(fmt::format("/meshes/0/primitives/{}", i),
                 {{"attributes", {{"POSITION", 0}}}, {"indices", 2}, {"material", i}});
        file.set(fmt::format("/materials/{}", i), {{"emissiveFactor", {i, 0, 0}}});
    }
    Loader loader;
    CHECK(look_at(loader.load("a.glb", file.bytes()), {0, 0, 0}).emission == 255);
    CHECK_THAT(loader.warnings, MENTIONS("over 256"));
}

TEST_CASE("glTF texture transforms scale, turn and move, and may pick other coordinates") {
    Loader loader;
    Glb file;
    file.set(kPrimitive + "/attributes/TEXCOORD_1",
             file.add<std::uint8_t>("VEC2", {255, 255, 0, 255, 0, 0, 255, 0}, true));
    const auto corners = [&](const char* transform) {
        file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
                 json::parse(transform));
        return corner_colours(loader.load("a.glb", file.bytes()));
    };
    CHECK(corners(R"({"offset": [0, 0.5]})") == "0000ff ffffff ff0000 00ff00");
    CHECK(corners(R"({"scale": [0.5, 0.5], "offset": [0.5, 0]})") == "00ff00 00ff00 00ff00 00ff00");
    CHECK(corners(R"({"rotation": 1.5707963})") ==
          "0000ff ff0000 ffffff 00ff00");  // The picture turns clockwise.
    CHECK(corners(R"({"rotation": 1.5707963, "scale": [0.5, 1]})") == "0000ff 0000ff ffffff ffffff");
    CHECK(corners(R"({"texCoord": 1})") == "00ff00 ff0000 ffffff 0000ff");
    file.set("/textures/0/sampler", 0).set("/samplers/0", {{"wrapS", 33648}, {"wrapT", 33071}});
    CHECK(corners(R"({"offset": [1, 1]})") == "ffffff 0000ff ffffff 0000ff");
}

TEST_CASE("a glTF square reads the same however its arrays are stored") {
    Glb file;
    SECTION("as a strip") {
        file.set(kPrimitive + "/mode", 5)
            .set(kPrimitive + "/indices", file.add<std::uint8_t>("SCALAR", {0, 1, 3, 2}));
    }
    SECTION("as a fan without indices") {
        file.set(kPrimitive + "/mode", 6).erase(kPrimitive, "indices");
    }
    SECTION("quantised, with gaps") {
        const std::size_t index = file.add<std::int16_t>(
            "VEC4", {-32768, -32767, 0, 9, 32767, -32767, 0, 9, 32767, 32767, 0, 9, -32767, 32767, 0, 9},
            true);
        file.set(kPrimitive + "/attributes/POSITION", index)
            .set("/accessors/3/type", "VEC3")
            .set("/bufferViews/4/byteStride", 8);
        file.set("/extensionsRequired", {"KHR_mesh_quantization"});
    }
    SECTION("sparse") {
        file.add<std::uint8_t>("SCALAR", {1, 2, 3});
        file.erase("/accessors/0", "bufferView")
            .set(
                "/accessors/0/sparse",
                json::parse(
                    R"({"count": 3, "indices": {"bufferView": 4, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}})"));
    }
    SECTION("without scenes") {
        file.erase("", "scenes").erase("", "scene");
    }
    SECTION("under many nodes") {
        for (int i = 0; i < 3000; ++i) file.set(fmt::format("/nodes/{}", i), {{"children", {i + 1}}});
        file.set("/nodes/3000/mesh", 0);
    }
    SECTION("beside a hidden node") {
        file.set("/scenes/0/nodes/1", 1)
            .set(
                "/nodes/1",
                json::parse(
                    R"({"mesh": 0, "scale": [3, 3, 3], "extensions": {"KHR_node_visibility": {"visible": false}}})"));
    }
    Loader loader;
    const SceneData scene = loader.load("a.glb", file.bytes());
    CHECK(scene.tree.voxel_count() == 64);
    CHECK(corner_colours(scene) == kPlainCorners);
    CHECK(loader.warnings.empty());
}

TEST_CASE("Draco meshes are read, or the error says that this build cannot") {
    Glb file;
    const std::size_t view = file.add_view(read_file(source_path("tests/io/data/square.drc")));
    file.set(kPrimitive + "/extensions/KHR_draco_mesh_compression",
             {{"bufferView", view}, {"attributes", {{"POSITION", 0}, {"TEXCOORD_0", 1}}}});
    Loader loader;
    CHECK(corner_colours(loader.load("a.glb", file.bytes())) ==
          kPlainCorners);  // Any build can use the plain copy.
    for (const char* accessor : {"/accessors/0", "/accessors/1", "/accessors/2"})
        file.erase(accessor, "bufferView");
    file.set("/extensionsRequired", {"KHR_draco_mesh_compression"});
    if (VOXSTAGE_DRACO) {
        CHECK(corner_colours(loader.load("a.glb", file.bytes())) == kPlainCorners);
        file.set("/bufferViews/4/byteLength", 40);
    }
    CHECK_THROWS_WITH(loader.load("a.glb", file.bytes()),
                      MENTIONS(VOXSTAGE_DRACO ? "Draco mesh is damaged" : "cannot read Draco"));
}

TEST_CASE("glTF instances, skins and morphs put vertices where a viewer at rest shows them") {
    Glb file;
    glm::dvec3 low(0);
    glm::ivec3 size(0);
    SECTION("instances lie within their node") {
        file.set("/nodes/0/scale", {1, 1, 2})
            .set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes",
                 {{"TRANSLATION", file.add<float>("VEC3", {0, 0, 0, 0, 0, 3})},
                  {"ROTATION", file.add<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 127, 0}, true)},
                  {"SCALE", file.add<float>("VEC3", {1, 1, 1, 2, 3, 1})}});
        low = {-2, -3, 0};
        size = {3, 4, 6};
    }
    SECTION("joints are blended, from the pose that they were bound in") {
        file.set(
            "/nodes",
            json::parse(
                R"([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 0, 3], "children": [2]}, {"translation": [0, 0, 10]}])"));
        const std::size_t bound = file.add<float>("MAT4", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,  1,
                                                           1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1});
        file.set("/skins/0", {{"joints", {1, 2}}, {"inverseBindMatrices", bound}});
        file.set(kPrimitive + "/attributes/JOINTS_0",
                 file.add<std::uint8_t>("VEC4", {0, 9, 9, 9, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0}));
        file.set(kPrimitive + "/attributes/WEIGHTS_0",
                 file.add<float>("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}));
        low = {0, 0, 3};
        size = {1, 1, 4};
    }
    SECTION("a node's morph weights override its mesh's") {
        file.set(kPrimitive + "/targets/0/POSITION", 0).set("/meshes/0/weights", {1});
        size = {2, 2, 1};
        if (GENERATE(false, true)) {
            file.set("/nodes/0/weights", {4});
            size = {5, 5, 1};
        }
    }
    Loader loader;
    loader.options.voxel_size = 1;
    const SceneData scene = loader.load("a.glb", file.bytes());
    CHECK(glm::dvec3(scene.source_from_cells[3]) == low);
    CHECK(scene.tree.size() == size);
}

TEST_CASE("one warning names each thing that a glTF file loses") {
    Glb file;
    file.set("/animations/0", json::object()).set("/scenes/1", json::object()).set("/nodes/0/camera", 0);
    file.set("/extensionsUsed", {"KHR_lights_punctual", "KHR_texture_basisu"})
        .set("/materials/0/normalTexture/index", 0);
    file.set("/textures/0", {{"extensions", {{"KHR_texture_basisu", {{"source", 0}}}}}});
    file.set("/images/0", {{"name", "bark"}, {"uri", "data:image/ktx2;base64,q0tUWCAyMLs="}});
    for (const int mode : {0, 1, 3})
        file.set("/meshes/0/primitives/-", {{"mode", mode}, {"attributes", {{"POSITION", 0}}}});
    Loader loader;
    CHECK(loader.load("a.glb", file.bytes()).tree.voxel_count() == 64);
    CHECK_THAT(loader.warnings,
               Catch::Matchers::EndsWith("a.glb: left out: animations, cameras, lines, normalTexture, "
                                         "points, scenes other than the default one, "
                                         "texture \"bark\" (KTX cannot be read), the extension "
                                         "KHR_lights_punctual, the extension KHR_texture_basisu\n"));
    CHECK(loader.load("a.glb", with(kPrimitive + "/mode", "0")).tree.voxel_count() == 4);
}

TEST_CASE("slips in a glTF file that leave no doubt do not stop it") {
    Loader loader;
    for (const std::string& file :
         {with("/nodes/0/matrix", "[]"), with("/images/0/name", "null"), with("/asset/version", "2.0")})
        CHECK(corner_colours(loader.load("a.glb", file)) == kPlainCorners);
    CHECK(loader.warnings.empty());
    CHECK(loader.load("a.glb", with("/images/0", R"({"uri": "data:,"})")).tree.voxel_count() == 64);
    CHECK_THAT(loader.warnings, MENTIONS("texture \"image 0\""));
}

TEST_CASE("damaged and oversized glTF files get an error that names the cause") {
    Glb stray;
    stray.set(kPrimitive + "/indices", stray.add<std::uint16_t>("SCALAR", {0, 1, 900}));
    Glb crowd;
    crowd.set("/accessors/3", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 1e12}});
    crowd.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", 3);
    const std::vector<std::array<std::string, 2>> cases{
        {glb_quad().substr(0, 700), "cut short"},
        {glb_quad().substr(0, glb_quad().size() - 1), "cut short"},
        {stray.bytes(), "vertex 900"},
        {crowd.bytes(), "with all its instances, needs"},
        {with("/accessors/0/count", "2147483648"), "out of range"},
        {with("/accessors/0/count", "-1"), "a count or an index is -1"},
        {with("/accessors/0/type", R"("SCALAR")"), "three numbers"},
        {with("/accessors/1/count", "3"), "fewer elements"},
        {with("/bufferViews/0/byteOffset", "120"), "out of range"},
        {with("/buffers/0/uri", R"("gone.bin")"), "\"gone.bin\" is missing"},
        {with("/buffers/0/uri", R"("short.bin")"), "\"short.bin\" is cut short"},
        {with("/buffers/0/uri", R"("data:;base64,*")"), "base64"},
        {with("/nodes/0/children", "[0]"), "loop"},
        {with("/nodes/0/mesh", "7"), "meshes[7]"},
        {node_chain(40, 2), "two parents"},
        {with("/asset/version", R"("1.0")"), "only glTF 2"},
        {with("/extensionsRequired", R"(["EXT_meshopt_compression"])"), "EXT_meshopt_compression"},
        {std::string(50'000, '[') + std::string(50'000, ']'), "not valid glTF"},
        {"{\"asset\": ", "cut short"},
    };
    Loader loader;
    loader.folder.write("short.bin", "abc");
    for (const auto& [bytes, cause] : cases)
        CHECK_THROWS_WITH(loader.load("a.glb", bytes), MENTIONS("a.glb") && MENTIONS(cause));
}
