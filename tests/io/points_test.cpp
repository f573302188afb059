#include <map>

#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "svo/io/core/bytes.hpp"
#include "tests/io/mesh/loading.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

struct LidarReturn {
    int x;
    std::uint8_t classification;
    std::uint16_t red = 0;
};

template <class... T>
void put_at(std::string& bytes, std::size_t offset, const T&... values) {
    std::string piece;
    append_values(piece, values...);
    bytes.replace(offset, piece.size(), piece);
}

/// Points along x, in hundredths from 500,000, with every flag set and three extra bytes each.
std::string las_file(int format, const std::vector<LidarReturn>& points) {
    constexpr std::array<std::uint16_t, 11> kLengths{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    const std::map<int, std::size_t> colour_offsets{{2, 20}, {3, 28}, {5, 28}, {7, 30}, {8, 30}, {10, 30}};
    const bool is_new = format >= 6;
    const auto length = static_cast<std::uint16_t>(kLengths.at(format) + 3);
    std::string file = "LASF" + std::string(is_new ? 400 : 250, '\0');
    put_at(file, 24, std::uint8_t{1}, std::uint8_t(is_new ? 4 : 2));
    put_at(file, 96, std::uint32_t(file.size()), 0, std::uint8_t(format), length,
           std::uint32_t(is_new ? 0 : points.size()));
    put_at(file, 131, 0.01, 0.01, 0.001, 500'000.0, 6e6, 10.0);
    if (is_new) put_at(file, 247, std::uint64_t{points.size()});
    for (const LidarReturn& point : points) {
        std::string record(length, '\0');
        put_at(record, 0, point.x, -100, 1000);
        if (is_new) put_at(record, 15, std::uint8_t(7), point.classification);
        if (!is_new) put_at(record, 15, std::uint8_t(point.classification | 0xE0));
        if (colour_offsets.contains(format)) put_at(record, colour_offsets.at(format), point.red);
        file += record;
    }
    return file;
}

Label label_of_cell(const SceneData& scene, glm::ivec3 cell) {
    const std::uint32_t slot = find_voxel(scene.tree.view(), cell);
    REQUIRE(slot != kNoVoxel);
    return scene.attributes.label(slot);
}

glm::dvec3 source_point(const SceneData& scene, glm::dvec3 in_cells) {
    return scene.source_from_cells * glm::dvec4(in_cells, 1);
}

}  // namespace

TEST_CASE("every point format of LAS gives its place, class and colour") {
    const int format = GENERATE(range(0, 11));
    CAPTURE(format);
    Loader loader;
    loader.options = {.voxel_size = 1};
    const SceneData scene = loader.load("a.LAS", las_file(format, {{100, 2, 0}, {400, 6, 0x8080}}));
    CHECK(scene.tree.size() == glm::ivec3(4, 1, 1));
    CHECK(glm::distance(source_point(scene, glm::dvec3(0.5)), {500'001, 5'999'999, 11}) < 1e-8);
    CHECK((label_of_cell(scene, {0, 0, 0}) == 2 && label_of_cell(scene, {3, 0, 0}) == 6));
    const bool has_colour =
        format == 2 || format == 3 || format == 5 || format == 7 || format == 8 || format == 10;
    CHECK(colour_at(scene, {0, 0, 0}) + colour_at(scene, {3, 0, 0}) ==
          (has_colour ? "000000800000" : "a98a62c9664f"));
    CHECK(loader.warnings.empty());
}

TEST_CASE("LAS colours may have 8 bits or be unset, and classes may pass 31") {
    Loader loader;
    CHECK(colour_at(loader.load("a.las", las_file(3, {{0, 1, 200}})), {0, 0, 0}) == "c80000");
    CHECK(colour_at(loader.load("a.las", las_file(3, {{0, 2}})), {0, 0, 0}) == "a98a62");
    CHECK(label_of_cell(loader.load("a.las", las_file(6, {{0, 200}})), {0, 0, 0}) == 200);
}

TEST_CASE("a LAS file that is cut or damaged is refused") {
    const std::string whole = las_file(7, {{0, 1}, {5, 1}});
    for (std::size_t size = 1; size < whole.size(); size += 7)
        CHECK(load_error("a.las", whole.substr(0, size)) != "no error");
    const auto changed = [&](std::size_t offset, const auto& value) {
        std::string file = whole;
        put_at(file, offset, value);
        return load_error("a.las", file);
    };
    CHECK_THAT(changed(247, UINT64_MAX), MENTIONS("more than the file holds"));
    CHECK_THAT(changed(104, std::uint8_t{11}), MENTIONS("no point format 11"));
    CHECK_THAT(changed(105, std::uint16_t{30}), MENTIONS("does not fit in 30 bytes"));
    CHECK_THAT(changed(139, 0.0), MENTIONS("scale"));
    CHECK_THAT(changed(104, std::uint8_t{0x87}), MENTIONS("LASzip"));
    CHECK_THAT(load_error("a.las", las_file(0, {})), MENTIONS("no points"));
}

TEST_CASE("tables of points read the same however they are written") {
    const auto [name, text, is_lossless] = GENERATE(table<std::string, std::string, bool>({
        {"a.xyz", "0 0 0 255 0 51\n2.5 0 0 0 0 0\n", true},
        {"a.xyz", "\xEF\xBB\xBFMy scan\r\n\r\n0,0,0,1,0,0.2\r\n2.5,0,0,0,0,0\r\n", true},
        {"a.xyz", "sep=;\n0;0;0;255;0;51\n2,5;0;0;0;0;0\n", true},
        {"a.xyz", "# made by hand\n0\t0\t0\t65535\t0\t13107\n2.5\t0\t0\t0\t0\t0", true},
        {"a.xyz", "//Z,Y,X,B,G,R\n2\n0,0,0,51,0,255\n0,0,2.5,0,0,0\n", true},
        {"a.xyz", "0 0 0 255 0 51 255\n2.5 0 0 0 0 0 255\n", false},
        {"a.xyz", "0 0 0 255 0 51 0 0 -1\n2.5 0 0 0 0 0 0 1 0\n", false},
        {"a.xyz", "0 0 0 0 0 1 255 0 51\n2.5 0 0 0.6 0.8 0 0 0 0\n", false},
        {"a.xyz", "0 0 0 -7 255 0 51\n2.5 0 0 9 0 0 0\n", false},
        {"a.xyz", "# Columns: x y z r g b\n0 0 0 255 0 51\n2.5 0 0 0 0 0\n", true},
        {"a.xyz", "# points with x y z in metres as you know\n0 0 0 255 0 51\n2.5 0 0 0 0 0\n", false},
        {"a.xyz", "\tX [m]\tY [m]\tZ [m]\tR\tG\tB\n0\t0\t0\t0\t255\t0\t51\n1\t2.5\t0\t0\t0\t0\t0\n", false},
        {"a.xyz", "x,y,height,z,r,g,b,name,i\n0,0,9,0,255,0,51,oak,\n2.5,0,1,0,0,0,0,ash,3\n", false},
        {"a.xyz", "0 0 0 255 0 51 0.5\n2.5 0 0 0 0 0 7\n", false},
        {"a.xyz", "0 0 0 0 0 0 255 0 51\n2.5 0 0 0.6 -0.8 0 0 0 0\n", false},
        {"a.pts", "1\n0 0 0 17 255 0 51\n1\n2.5 0 0 3 0 0 0\n", false},
    }));
    CAPTURE(text);
    Loader loader;
    loader.options = {.voxel_size = 0.5};
    const SceneData scene = loader.load(name, text);
    CHECK(listing(scene, Detail::colours) == "0 0 0 255 0 51\n5 0 0 0 0 0\n");
    CHECK(loader.warnings.empty() == is_lossless);
    CHECK_THAT(loader.warnings, !MENTIONS("taken to be"));
}

TEST_CASE("in a table of points, normals are no colour, a header may name labels, and doubts are said") {
    Loader loader;
    CHECK(colour_at(loader.load("a.xyz", "0 0 0 0.6 0.8 0\n1 0 0 0 0 1\n"), {0, 0, 0}) == "c8c8c8");
    CHECK(label_of_cell(loader.load("a.xyz", "x y z class\n0 0 0 700\n"), {0, 0, 0}) == 700);
    CHECK_THAT(warnings_of("a.xyz", "0 0 0 1 2 3 4\n1 0 0 5 6 7 8\n"),
               MENTIONS("taken to be x, y, z, intensity"));
    CHECK_THAT(load_error("a.pts", "3\n0 0 0\n1 1 1\n"), MENTIONS("1 of the points that it counts"));
    CHECK_THAT(load_error("a.xyz", "0 0 0 1 2 3\n1 1 1 2"), MENTIONS("line 2: expected 6 columns, found 4"));
    CHECK_THAT(load_error("a.xyz", "0 0\n"), MENTIONS("line 1: expected 3 columns"));
    CHECK_THAT(load_error("a.xyz", "1\nwater\nO 0.0 0.0 0.1\n"), MENTIONS("a.xyz"));
    CHECK_THAT(load_error("a.xyz", "x y z label\n0 0 0 1.5\n"), MENTIONS("the label 1.5"));
    CHECK_THAT(load_error("a.xyz", "x y z\n7 0 0 0\n"), MENTIONS("line 1 has 3 names for 4 columns"));
    CHECK_THAT(warnings_of("a.xyz", "x,y,z,label\n0,0,0,-1\n1,0,0,\n2,0,0,3\n"),
               MENTIONS("2 points have a negative"));
    CHECK_THAT(warnings_of("a.xyz", "0,1,2\n5,5,5\n"), MENTIONS("if it is a header"));
}

TEST_CASE("the scans of the corpus lie in their boxes, in their colours") {
    SKIP_WITHOUT_CORPUS();
    for (const nlohmann::json& entry : nlohmann::json::parse(read_file(corpus_path("scan/expected.json")))) {
        const std::string path = entry.at("path");
        if (entry.at("kind") != "cloud" || (path.ends_with(".laz") && !VOXSTAGE_LASZIP)) continue;
        CAPTURE(path);
        const auto vector_at = [&](const char* key) {
            return glm::dvec3(entry.at(key)[0].get<double>(), entry.at(key)[1].get<double>(),
                              entry.at(key)[2].get<double>());
        };
        // So fine that nearly every point has a cell to itself.
        const SceneData scene = load(corpus_path(path), {.resolution = 65'536});
        const double cell = scene.source_from_cells[0].x;
        CHECK(glm::distance(source_point(scene, glm::dvec3(0)), vector_at("bbox_min")) < 1e-5);
        CHECK(glm::distance(source_point(scene, scene.tree.size()), vector_at("bbox_max")) < 2 * cell);
        const auto voxels = static_cast<double>(scene.tree.voxel_count());
        CHECK(voxels == Approx(entry.at("points").get<double>()).epsilon(0.01));
        if (!entry.contains("rgb_mean")) continue;
        glm::dvec3 sum(0);
        scene.tree.for_each_voxel([&](glm::ivec3, std::uint32_t slot) {
            const Attribute colour = scene.attributes.view()[slot];
            sum += glm::dvec3(colour.r, colour.g, colour.b);
        });
        CHECK(glm::distance(sum / voxels,
                            vector_at("rgb_mean") / (entry.value("rgb_max", 0) > 255 ? 257.0 : 1.0)) < 0.5);
    }
}

TEST_CASE("compressed scans have the classes of plain ones, and a cut one is refused") {
    SKIP_WITHOUT_CORPUS();
    if (!VOXSTAGE_LASZIP) SKIP("no LASzip");
    const auto classes = [](const char* name) {
        const SceneData scene = load(corpus_path(name), {.resolution = 4096});
        std::map<Label, int> counts;
        scene.tree.for_each_voxel(
            [&](glm::ivec3, std::uint32_t slot) { ++counts[scene.attributes.label(slot)]; });
        return counts;
    };
    CHECK(classes("scan/colour.copc.laz") == classes("scan/colour_1_2.las"));
    CHECK(classes("scan/format8_extra.laz").size() == 7);
    for (const char* name : {"scan/autzen_trim.laz", "scan/format8_extra.laz", "scan/colour.copc.laz"}) {
        const std::string whole = read_file(corpus_path(name));
        CHECK_THAT(load_error("a.laz", whole.substr(0, whole.size() / 2)), MENTIONS("cut short"));
        std::string many_items = whole;
        many_items.at(whole.find("laszip encoded") + 85) = '\xFF';
        CHECK_THAT(load_error("a.laz", many_items), MENTIONS("damaged"));
    }
}

TEST_CASE("binvox values and the integers of an array are labels") {
    std::string binvox = "#binvox 2\ndim 255 1 1\ndata\n";
    for (int value = 1; value <= 255; ++value) append_values(binvox, std::uint8_t(value), std::uint8_t{1});
    const SceneData row = load_bytes("a.binvox", binvox);
    for (int x = 0; x < 255; ++x) CHECK(label_of_cell(row, {x, 0, 0}) == x + 1);
    CHECK_FALSE(load_bytes("a.binvox", "#binvox 1\ndim 2 1 1\ndata\n\1\2").has_labels);

    std::string numbers;
    append_values(numbers, 5, 70'000);
    const std::string too_large = npy_file("<i4", "1, 1, 2", numbers);
    CHECK_FALSE(load_bytes("a.npy", too_large).has_labels);
    CHECK_THAT(warnings_of("a.npy", too_large), MENTIONS("left out: the labels"));
}

TEST_CASE("the fixture of a .svo with labels opens whole") {
    const SceneData scene = load(source_path("tests/io/data/v2-labels.svo"));
    CHECK(listing(scene) == "0 0 0\n0 0 1\n0 0 3\n");
    CHECK(std::array{label_of_cell(scene, {0, 0, 0}), label_of_cell(scene, {0, 0, 1}),
                     label_of_cell(scene, {0, 0, 3})} == std::array<Label, 3>{1, 256, 65'535});
}
