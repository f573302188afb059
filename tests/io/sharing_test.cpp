// Solids and repeated parts, which must give the same voxels as a list would, and must never be expanded.

#include <random>

#include "svo/io/core/import.hpp"
#include "svo/scene/repack.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

using Records = std::vector<std::array<std::uint8_t, 4>>;

/// `colour(cell)` is a palette index, or 0.
template <class Colour>
Records records_of(glm::ivec3 size, Colour colour) {
    Records records;
    CellBox{glm::ivec3(0), size}.for_each_cell([&](glm::ivec3 cell) {
        const glm::vec<4, std::uint8_t> record(cell, colour(cell));
        if (record.w != 0) records.push_back({record.x, record.y, record.z, record.w});
    });
    return records;
}

/// 2^n instances of model 0, one at each sum of some of the n steps.
std::string vox_lattice(const std::vector<glm::ivec3>& steps) {
    std::string chunks;
    int id = 0;
    for (const glm::ivec3 step : steps) {
        chunks += vox_group(id, {id + 1, id + 2}) +
                  vox_transform(id + 1, id + 2, {{"_t", fmt::format("{} {} {}", step.x, step.y, step.z)}});
        id += 2;
    }
    return chunks + vox_shape(id, 0);
}

/// For 32 instances along each axis.
std::vector<glm::ivec3> grid_steps(int spacing) {
    std::vector<glm::ivec3> steps(15, glm::ivec3(0));
    for (int i = 0; i < 15; ++i) steps[i][i % 3] = spacing << i / 3;
    return steps;
}

bool is_filled(const SceneData& scene, glm::ivec3 cell) {
    return find_voxel(scene.tree.view(), cell) != kNoVoxel;
}

void check_equals_list(const SceneData& scene, std::vector<Voxel> voxels, UpAxis up) {
    Progress progress;
    const SceneData listed = import_voxels(std::move(voxels), {.up = up}, progress);
    CHECK(scene.tree.box() == listed.tree.box());
    CHECK(scene.source_from_cells == listed.source_from_cells);
    REQUIRE(scene.tree.voxel_count() == listed.tree.voxel_count());
    std::size_t wrong = 0;
    listed.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t slot) {
        const std::uint32_t found = find_voxel(scene.tree.view(), cell);
        wrong += found == kNoVoxel || scene.attributes.view()[found] != listed.attributes.view()[slot];
    });
    CHECK(wrong == 0);
}

}  // namespace

TEST_CASE("instances that repeat, turn and overlap give the voxels that a list of them does") {
    const unsigned seed = GENERATE(range(0U, 6U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const glm::ivec3 size(70, 35, 6);
    std::vector<Records> models{
        records_of(size, [](glm::ivec3) { return 1; }),
        records_of(size, [](glm::ivec3 cell) { return cell.x < 32 ? 2 : 3; }),
        records_of(size, [](glm::ivec3 cell) { return cell.x < 64 && cell.y > 9 ? 0 : 2; }),
        records_of(
            size, [&](glm::ivec3 cell) { return random() % (cell.x < 32 ? 1 : 4) == 0 ? random() % 4 : 0; })};
    models.push_back(models[0]);
    models.back()[80] = models.back()[81];  // As many records as cells, but with a hole.
    std::string chunks = vox_chunk("RGBA", little(1, 2, 3));
    for (int i = 0; i < 5; ++i) chunks += vox_model(size, models[i]) + vox_shape(1 + i, i);

    // A packed rotation and where it takes (x, y, z).
    const std::array<std::pair<const char*, glm::dmat3>, 4> turns{{{"4", glm::dmat3(1)},
                                                                   {"17", {0, 1, 0, -1, 0, 0, 0, 0, 1}},
                                                                   {"20", {-1, 0, 0, 0, 1, 0, 0, 0, 1}},
                                                                   {"105", {0, 0, -1, 1, 0, 0, 0, -1, 0}}}};
    std::vector<int> ids;
    std::vector<Voxel> voxels;
    for (int i = 0; i < 40; ++i) {
        const int model = static_cast<int>(random() % 5);
        const auto& [packed, turn] = turns[random() % 4];
        const glm::ivec3 at = glm::ivec3{random() % 4, random() % 3, random() % 2} * (seed < 3 ? 128 : 23);
        chunks += vox_transform(ids.emplace_back(10 + i), 1 + model,
                                {{"_r", packed}, {"_t", fmt::format("{} {} {}", at.x, at.y, at.z)}});
        for (const auto& [x, y, z, colour] : models[model]) {
            const glm::dvec3 centre = glm::dvec3(glm::ivec3(x, y, z) - size / 2) + 0.5;
            voxels.push_back({at + glm::ivec3(glm::floor(turn * centre)), {colour, 0, 0}});
        }
    }
    const UpAxis up = seed % 2 == 0 ? UpAxis::z : UpAxis::y;
    check_equals_list(load_bytes("a.vox", vox_file(chunks + vox_group(0, ids)), {.up = up}), voxels, up);
}

TEST_CASE("a part is drawn once for all the places and frames in which its region is the same") {
    const CellBox dot{glm::ivec3(0), glm::ivec3(1)};
    std::vector<PartFrames> frames(2);
    for (int i = 0; i < 100; ++i) frames[0].parts.push_back({dot + glm::ivec3(64 * i, 0, 0), 7});
    frames[1] = {{{dot + glm::ivec3(0, 640, 0), 7}, {dot + glm::ivec3(1, 0, 0), 7}}, 3};
    std::atomic<int> drawn = 0;
    const auto draw = [&](const FilePart& part, Canvas& canvas) {
        canvas.set(part.box.low, {});
        ++drawn;
    };
    Progress progress;
    const SceneData scene = import_frames(frames, {draw}, {}, progress);
    CHECK(drawn == 2);
    CHECK(scene.tree.voxel_count() == 100);
    CHECK(listing(showing_frame(scene, 3)) == "0 640 0\n1 0 0\n");
}

TEST_CASE("32,768 instances of a solid .vox model are not expanded") {
    const bool is_striped = GENERATE(false, true);
    const int spacing = GENERATE(64, 96);
    CAPTURE(is_striped, spacing);
    const glm::ivec3 size(64);
    const Records cube = records_of(size, [&](glm::ivec3 cell) { return is_striped ? 1 + cell.z % 3 : 1; });
    const SceneData scene =
        load_bytes("a.vox", vox_file(vox_model(size, cube) + vox_lattice(grid_steps(spacing))));
    CHECK(scene.tree.voxel_count() == std::uint64_t{1} << 33);
    CHECK(scene.tree.box() == CellBox{glm::ivec3(0), size + 31 * spacing});
    CHECK(is_filled(scene, glm::ivec3(7, 20, 31) * spacing + 63));
    CHECK(is_filled(scene, glm::ivec3(7, 20, 30) * spacing + 64) == (spacing == 64));
    CHECK(scene.bytes() < 500'000);
}

TEST_CASE("a small .vox that shares too little for what it draws is refused before it is drawn") {
    const glm::ivec3 size(128);
    const Records stripes = records_of(size, [](glm::ivec3 cell) { return 1 + cell.z % 3; });
    CHECK_THAT(load_error("a.vox", vox_file(vox_model(size, stripes) + vox_lattice(grid_steps(193)))),
               MENTIONS("17179869184 voxels that must be drawn"));
}

TEST_CASE("a layout that would outgrow its limit is refused") {
    Layout layout(glm::ivec3(64), 0, nullptr);
    const std::vector<FilePart> parts(1 << 15, {{glm::ivec3(0), glm::ivec3(64)}});
    for (int frame = 0; frame < 1 << 9; ++frame) layout.add_frames(parts, 1);
    CHECK_THROWS_WITH(layout.add_frames(parts, 1), MENTIONS("too many different ways"));
}

// Written by OpenVDB 10: fog with tiles of 4096 at (0, 0, 0) and (4096, 0, 0), one of density 0.25 at (0,
// 4096, 0), one of 128 at (-128, 0, -128), one of 8 at (-136, 8, -8), and a voxel at (-139, 3, -3).
TEST_CASE("the tiles of a .vdb are not expanded") {
    if (!VOXSTAGE_OPENVDB) SKIP("built without OpenVDB");
    const auto path = source_path("tests/io/data/tiles.vdb");
    constexpr std::uint64_t kSmall = 128 * 128 * 128 + 8 * 8 * 8 + 1;
    CHECK(load(path).tree.voxel_count() == (3ULL << 36) + kSmall);
    const SceneData dense = load(path, {.up = UpAxis::z, .threshold = 0.5});
    CHECK(dense.tree.voxel_count() == (2ULL << 36) + kSmall);
    CHECK(dense.tree.box() == CellBox{glm::ivec3(0), {8192 + 139, 4096, 4096 + 128}});
    CHECK(dense.source_from_cells[3] == glm::dvec4(-139.5, -0.5, -128.5, 1));
    CHECK((is_filled(dense, {0, 3, 125}) && is_filled(dense, {139, 0, 128}) &&
           !is_filled(dense, {138, 0, 128})));
    CHECK(dense.bytes() < 100'000);
}

TEST_CASE("long runs of a .qb are not expanded") {
    const std::string header = qb_header({.compressed = 1}, 1);
    const SceneData sheet =
        load_bytes("a.qb", header + qb_matrix({65536, 65536, 2}, {}, {2, ~0U, ~0U, 6, ~0U, 6}));
    CHECK(sheet.tree.voxel_count() == std::uint64_t{1} << 32);
    CHECK(sheet.tree.size() == glm::ivec3(65536, 2, 65536));

    std::vector<std::uint32_t> slices;
    for (int z = 0; z < 5001; ++z) slices.insert(slices.end(), {2, 5001 * 5001, ~0U, 6});
    const SceneData cube = load_bytes("a.qb", header + qb_matrix(glm::ivec3(5001), {-7, 1, 2}, slices));
    CHECK(cube.tree.voxel_count() == 5001ULL * 5001 * 5001);
    CHECK(sheet.bytes() + cube.bytes() < 100'000);
}

TEST_CASE("long and short runs of .qb matrices cover each other in the file's order") {
    const UpAxis up = GENERATE(UpAxis::y, UpAxis::z);
    std::string file = qb_header({.compressed = 1}, 4);
    std::vector<Voxel> voxels;
    for (std::uint8_t i = 1; i <= 4; ++i) {
        const glm::ivec3 size(i % 2 == 0 ? 90 : 200 - 9 * i, 150, 1);
        const glm::ivec3 low(11 * i, -5 * i, 0);
        file += qb_matrix(size, low, {2, std::uint32_t(size.x * size.y), 0xFF00'0000 | i, 6});
        CellBox{low, low + size}.for_each_cell([&](glm::ivec3 cell) { voxels.push_back({cell, {i, 0, 0}}); });
    }
    check_equals_list(load_bytes("a.qb", file, {.up = up}), voxels, up);
}

TEST_CASE("a solid .binvox takes a few nodes") {
    std::string file = "#binvox 1\ndim 510 500 500\ndata\n";
    for (int i = 0; i < 500 * 500; ++i) file += "\1\xFF\1\xFF";
    const SceneData scene = load_bytes("a.binvox", file);
    CHECK(scene.tree.voxel_count() == 510 * 500 * 500);
    CHECK(scene.bytes() < 50'000);
}

TEST_CASE("a small .qb whose runs reach millions of regions is refused") {
    std::vector<std::uint32_t> slice;
    for (int i = 0; i < 1000; ++i) slice.insert(slice.end(), {2, 16'000, ~0U, 2, 63 * 16'000, 0});
    slice.push_back(6);
    std::string file = qb_header({.compressed = 1}, 5);
    for (int i = 0; i < 5; ++i) file += qb_matrix({16'000, 64'000, 1}, {0, 0, 64 * i}, slice);
    CHECK_THAT(load_error("a.qb", file), MENTIONS("too many regions"));
}
