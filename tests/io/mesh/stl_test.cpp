#include "svo/io/core/bytes.hpp"
#include "tests/io/mesh/loading.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

std::string binary_stl(std::uint32_t claimed_triangles, std::string header = "solid, but binary",
                       std::uint16_t colour = 0) {
    header.resize(80, ' ');
    append_values(header, claimed_triangles, std::array<float, 12>{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0},
                  colour);
    return header;
}

const std::string kTextStl =
    "solid vertex one\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 2 0 0\r\nvertex 0 1 "
    "0\r\nendloop\r\nendfacet\r\nendsolid a\r\n";

}  // namespace

TEST_CASE("an STL triangle reads the same however it is saved, with Z up") {
    Loader loader;
    loader.options.up.reset();
    for (const std::string& stl :
         {binary_stl(1), binary_stl(1) + "\n", kTextStl, "\xEF\xBB\xBF" + kTextStl,
          "solid\nendsolid\n" + kTextStl,
          std::string(" SOLID\nFACET NORMAL 1.#IND 0 0 OUTER LOOP VERTEX .0 0 0 VERTEX 2,0E+000 0 0 VERTEX 0 "
                      "1 0 ENDLOOP ENDFACET ENDSOLID")}) {
        CAPTURE(stl);
        CHECK(loader.load("a.stl", stl).tree.size() == glm::ivec3(8, 4, 1));
    }
}

TEST_CASE("STL text from old and careless writers is read") {
    const std::vector<std::array<std::string, 4>> cases{
        {"solid facet vertex loop", "2 0 0", "endloop endfacet endsolid", ""},
        {"solid", "0.2D+01 0.1-100 0", "end loop\nend facet\nend solid a", ""},
        {"solid", "2.0E+00-0.0E+00-0.0E+00", "endloop endfacet endsolidname", ""},
        {"solid", "2 0 0 # tip", "endloop endfacet endsolid", "words among"},
        {"solid", "2mm 0 0", "endloop endfacet endsolid", "malformed numbers"}};
    for (const auto& [start, tip, end, what] : cases) {
        const std::string file =
            fmt::format("{}\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex {}\nvertex 0 1 0\n{}\n",
                        start, tip, end);
        CAPTURE(file);
        Loader loader;
        CHECK(loader.load("a.stl", file).tree.size() == glm::ivec3(8, 4, 1));
        CHECK(loader.warnings.empty() == what.empty());
        CHECK_THAT(loader.warnings, MENTIONS(what));
    }
}

TEST_CASE("an STL facet of many corners keeps its notch") {
    Loader loader;
    const SceneData scene = loader.load("a.stl",
                                        "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 8 0 0\nvertex 8 8 "
                                        "0\nvertex 4 2 0\nvertex 0 8 0\nendloop\nendfacet\nendsolid");
    CHECK(colour_at(scene, {4, 1, 0}) != "empty");
    CHECK(colour_at(scene, {4, 5, 0}) == "empty");
}

TEST_CASE("binary STL has colours in two dialects") {
    Loader loader;
    const auto colour = [&](const char* header, std::uint16_t bits) {
        return colour_at(loader.load("a.stl", binary_stl(1, header, bits)), {0, 0, 0});
    };
    CHECK(colour("", 0x001F) == "c8c8c8");
    CHECK(colour("", 0x801F) == "0000ff");
    CHECK(colour("COLOR=\x10\x20\x30\xFF", 0x001F) == "ff0000");
    CHECK(colour("COLOR=\x10\x20\x30\xFF", 0x801F) == "102030");
    CHECK(colour("COLOR=\x7F\x7F\x7F MATERIAL=\x7F\x7F\x7F", 0x801F) == "ff0000");  // As MeshLab writes red.
}

TEST_CASE("an STL that its floats cannot hold gets a warning") {
    std::string file(80, ' ');
    append_values(file, 1, std::array<float, 12>{0, 0, 1, 5e6, 0, 0, 5e6 + 1, 0, 0, 5e6, 1, 0},
                  std::uint16_t{0});
    Loader loader;
    loader.load("a.stl", file);
    CHECK_THAT(loader.warnings, MENTIONS("far from the origin"));
}

TEST_CASE("an STL that is cut anywhere or damaged is refused") {
    Loader loader;
    for (const std::string& whole : {binary_stl(1), kTextStl.substr(0, kTextStl.size() - 4)}) {
        for (std::size_t size = 1; size < whole.size(); ++size)
            CHECK_THROWS_WITH(loader.load("a.stl", whole.substr(0, size)), MENTIONS("cut short"));
    }
    CHECK_THROWS_WITH(loader.load("a.stl", kTextStl + "solid b\n"), MENTIONS("cut short"));
    CHECK_THROWS_WITH(loader.load("a.stl", binary_stl(0x8000'0001)), MENTIONS("claims 2147483649 triangles"));
    CHECK_THROWS_WITH(loader.load("a.stl", binary_stl(0)), MENTIONS("fewer than the file holds"));
    CHECK_THROWS_WITH(loader.load("a.stl", "solid\nfacet\nouter loop\nvertex 0 0\nvertex 1 0 0\n"),
                      MENTIONS("in place of a number"));
}
