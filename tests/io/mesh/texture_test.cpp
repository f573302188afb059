#include "svo/build/texture.hpp"

#include <random>

#include "svo/io/core/bytes.hpp"
#include "tests/io/mesh/loading.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

SceneData textured_square(Loader& loader, std::string_view image) {
    loader.folder.write("image", image);
    loader.folder.write("a.mtl", "newmtl paint\nKd 1 0.2 0\nmap_Kd image\n");
    return loader.load("a.obj", "mtllib a.mtl\n" + kObjQuad);
}

std::string tga_with_descriptor(char descriptor) {
    std::string image(kImage);
    image[17] = descriptor;
    return image;
}

/// The texels of kImage. Only a long header can declare their alpha.
std::string bmp_image(bool long_header, std::uint32_t alpha_mask) {
    const int header = long_header ? 108 : 40;
    std::string file = "BM";
    append_values(file, 30 + header, 0, 14 + header, header, 2, -2, std::uint16_t{1}, std::uint16_t{32},
                  long_header ? 3 : 0, std::array<int, 5>{});
    if (long_header) append_values(file, 0xFF0000, 0xFF00, 0xFF, alpha_mask, std::array<int, 13>{});
    return file.append(kImage.substr(18));
}

/// 32 texels wide, white, with an alpha that depends on the column.
std::string tga_of_alphas(int (*alpha)(int x)) {
    std::string image(kImage.substr(0, 18));
    image[12] = image[14] = 32;
    for (int i = 0; i < 32 * 32; ++i) image.append(3, '\xFF').push_back(static_cast<char>(alpha(i % 32)));
    return image;
}

}  // namespace

TEST_CASE("TGA and BMP have alpha only if they declare it, and TGA may start in any corner") {
    Loader loader;
    const auto corners = [&](const std::string& image) {
        return corner_colours(textured_square(loader, image));
    };
    CHECK(corners(tga_with_descriptor(0x28)) == "ff0000 00ff00 0000ff empty");
    CHECK(corners(tga_with_descriptor(0x20)) == "ff0000 00ff00 0000ff ffffff");
    CHECK(corners(tga_with_descriptor(0x30)) == "00ff00 ff0000 ffffff 0000ff");
    CHECK(corners(tga_with_descriptor(0x10)) == "ffffff 0000ff 00ff00 ff0000");
    for (const char meaning : {'\0', '\2', '\3'}) {
        std::string image = std::string(kImage) + std::string(494, '\0') + meaning;
        append_values(image, static_cast<int>(kImage.size()), 0);
        CHECK(corners(image.append("TRUEVISION-XFILE.", 18)).ends_with(meaning == 3 ? "empty" : "ffffff"));
    }
    CHECK(corners(bmp_image(false, 0)) == "ff0000 00ff00 0000ff ffffff");
    CHECK(corners(bmp_image(true, 0)) == "ff0000 00ff00 0000ff ffffff");
    CHECK(corners(bmp_image(true, 0xFF000000)) == "ff0000 00ff00 0000ff empty");
    CHECK(loader.warnings.empty());
}

TEST_CASE("a texture that is cut anywhere is left out with one warning") {
    std::string packed(kImage.substr(0, 18));
    packed[2] = 10;
    packed +=
        "\x81"
        "abcd"
        "\x01"
        "efghijkl";
    const std::string png = read_file(source_path("tests/io/faults/halves.png"));
    const std::string webp = read_file(source_path("tests/io/faults/halves.webp"));
    Loader loader;
    // The ends of the last two hold nothing that a decoder needs.
    for (const std::string& whole :
         {std::string(kImage), packed, bmp_image(false, 0), std::string("P5\n# 1\n2 2 255 abcd"),
          png.substr(0, png.size() - 12), webp.substr(0, webp.size() - 8)}) {
        for (std::size_t size = 0; size < whole.size(); ++size) {
            CAPTURE(whole, size);
            loader.warnings.clear();
            REQUIRE(colour_at(textured_square(loader, whole.substr(0, size)), {0, 0, 0}) == "ff3300");
            REQUIRE(std::ranges::count(loader.warnings, '\n') == 1);
            REQUIRE_THAT(loader.warnings, MENTIONS("texture \"image\""));
        }
    }
}

TEST_CASE("a JPEG whose Huffman tables are missing or too long is left out") {
    // One grey texel: a quantisation table, a frame, a Huffman table of each kind with one code, and a scan.
    const auto jpeg = [](char ac_table, int long_codes) {
        using namespace std::string_literals;
        const auto segment = [](char marker, const std::string& body) {
            return std::string{'\xFF', marker, char((body.size() + 2) >> 8), char(body.size() + 2)} + body;
        };
        const std::string counts = "\1" + std::string(13, '\0') + std::string(2, char(long_codes));
        const std::string table = counts + std::string(1 + 2 * long_codes, '\0');
        return "\xFF\xD8" + segment('\xDB', '\0' + std::string(64, '\1')) +
               segment('\xC0', "\10\0\1\0\1\1\1\x11\0"s) + segment('\xC4', '\0' + table + ac_table + table) +
               segment('\xDA', "\1\1\0\0\x3F\0"s) + "\x3F\xFF\xD9";
    };
    Loader loader;
    CHECK(colour_at(textured_square(loader, jpeg(0x10, 0)), {0, 0, 0}) == "808080");
    for (const std::string& damaged : {jpeg(0x11, 0), jpeg(0x10, 200)}) {
        loader.warnings.clear();
        CHECK(colour_at(textured_square(loader, damaged), {0, 0, 0}) == "ff3300");
        CHECK_THAT(loader.warnings, MENTIONS("it is damaged"));
    }
}

TEST_CASE("WebP is read, or the warning says that this build cannot") {
    Loader loader;
    const SceneData scene = textured_square(loader, read_file(source_path("tests/io/faults/halves.webp")));
    if (VOXSTAGE_WEBP) {
        CHECK(corner_colours(scene) ==
              corner_colours(textured_square(loader, read_file(source_path("tests/io/faults/halves.png")))));
    } else {
        CHECK_THAT(loader.warnings, MENTIONS("cannot read WebP"));
    }
}

TEST_CASE("a texture's translucent areas are glass, and the soft edges of its outlines are not") {
    Loader loader;
    const SceneData window = textured_square(loader, tga_of_alphas([](int x) {
                                                 return x < 8 ? 255 : x < 16 ? 60 : 0;
                                             }));
    CHECK(window.tree.size().x == 4);
    CHECK(look_at(window, {1, 0, 0}).kind == MaterialKind::diffuse);
    CHECK(look_at(window, {2, 0, 0}) == Material{.kind = MaterialKind::glass, .weight = 0.75F});

    const SceneData leaf = textured_square(loader, tga_of_alphas([](int x) {
                                               return x < 14 ? 255 : x < 16 ? 100 : 0;
                                           }));
    CHECK(leaf.tree.size().x == 4);
    CHECK(leaf.materials == std::vector{Material{}});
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

TEST_CASE("a texture keeps every texel that its triangles can sample, and is decoded only if there is one") {
    const unsigned seed = GENERATE(range(0U, 90U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto real = [&](float reach) { return std::uniform_real_distribution(-reach, reach)(random); };
    int decodings = 0;
    const auto decode = [&] {
        ++decodings;
        TextureImage image{.size = {101, 70}};
        image.texels.reset(static_cast<Rgba*>(std::malloc(101 * 70 * sizeof(Rgba))));
        for (int i = 0; i < 101 * 70; ++i) image.texels.get()[i] = Rgba(i % 101, i / 101, 9, 255);
        return image;
    };
    Texture part("part", {101, 70}, decode);
    Texture whole("whole", {101, 70}, decode);
    Texture unused("unused", {101, 70}, decode);
    const Wraps wrap{Wrap(seed % 3), Wrap(seed / 3 % 3)};
    const int level = static_cast<int>(seed % 2);
    const glm::vec2 centre{real(3), real(3)};
    std::array<glm::vec2, 3> corners{};
    for (glm::vec2& corner : corners) corner = centre + glm::vec2{real(0.5F), real(0.5F)};
    part.request(corners, level, wrap);
    whole.request({glm::vec2(-9), glm::vec2(9), glm::vec2(0)}, level, wrap);
    Progress progress;
    for (Texture* texture : {&part, &whole, &unused}) Texture::load({&texture, 1}, progress);
    CHECK(decodings == 2);

    int wrong = 0;
    for (int i = 0; i < 300; ++i) {
        const glm::vec2 uv =
            corners[i % 3] + (corners[(i + 1) % 3] - corners[i % 3]) * (static_cast<float>(i) / 300);
        wrong += part.sample(uv, level, wrap) != whole.sample(uv, level, wrap) ? 1 : 0;
    }
    CHECK(wrong == 0);
}
