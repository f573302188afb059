// The readers of dense grids, against the same voxels given as a list.

#include <random>

#include "svo/io/core/import.hpp"
#include "svo/io/volume/vdb_file.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

/// Runs of 0 (empty) to 3, from single cells to several rows.
std::vector<std::uint8_t> random_runs(std::mt19937& random, glm::ivec3 size) {
    const std::size_t count = std::size_t(size.x) * size.y * size.z;
    std::vector<std::uint8_t> values;
    while (values.size() < count) {
        const std::size_t length = random() % 8 == 0 ? random() % 400 : 1 + random() % 3;
        values.insert(values.end(), length, random() % 2 == 0 ? 0 : std::uint8_t(random() % 4));
    }
    values.resize(count);
    return values;
}

/// Calls `visit(value, length)` for each run, of at most `longest`.
template <class Visit>
void for_each_run(std::span<const std::uint8_t> values, std::uint32_t longest, Visit visit) {
    while (!values.empty()) {
        std::uint32_t length = 1;
        while (length < std::min<std::size_t>(values.size(), longest) && values[length] == values[0])
            ++length;
        visit(values[0], length);
        values = values.subspan(length);
    }
}

/// `axes` lists the axes from the one that changes fastest in `values`.
void add_voxels(std::vector<Voxel>& voxels, std::span<const std::uint8_t> values, glm::ivec3 size,
                glm::ivec3 axes, glm::ivec3 position = glm::ivec3(0)) {
    for (int i = 0; i < std::ssize(values); ++i) {
        glm::ivec3 cell = position;
        cell[axes[0]] += i % size[axes[0]];
        cell[axes[1]] += i / size[axes[0]] % size[axes[1]];
        cell[axes[2]] += i / size[axes[0]] / size[axes[1]];
        if (values[i] != 0) voxels.push_back({cell, label_colour(values[i])});
    }
}

void check_has_voxels(const SceneData& scene, std::vector<Voxel> voxels, UpAxis up) {
    Progress progress;
    const SceneData listed = import_voxels(std::move(voxels), {.up = up}, progress);
    REQUIRE(listed.tree.voxel_count() > 0);
    CHECK(sha256(listing(scene, Detail::colours)) == sha256(listing(listed, Detail::colours)));
    CHECK(scene.source_from_cells == listed.source_from_cells);
}

std::vector<std::uint32_t> qb_words(std::span<const std::uint8_t> values, glm::ivec3 size, bool compressed) {
    std::vector<std::uint32_t> words;
    for (; !values.empty(); values = values.subspan(std::size_t(size.x) * size.y)) {
        for_each_run(values.first(std::size_t(size.x) * size.y), compressed ? UINT32_MAX : 1,
                     [&](std::uint8_t value, std::uint32_t length) {
                         Attribute colour = label_colour(value);
                         colour.material = value;  // Any alpha but 0 is solid, as with a mask of sides.
                         if (length > 1) words.insert(words.end(), {2, length});
                         words.push_back(std::bit_cast<std::uint32_t>(colour));
                     });
        if (compressed) words.push_back(6);
    }
    return words;
}

/// A grid of floats as versions 217 to 221 store it: three voxels in a leaf, whose cells are 2 wide.
std::string old_vdb(std::uint32_t version, bool zipped) {
    const auto text = [](std::string_view value) {
        return little(std::uint32_t(value.size())).append(value);
    };
    const auto mask = [](std::size_t bits, char first) { return first + std::string(bits / 8 - 1, 0); };
    const auto values = [&](std::int64_t count) {  // A negative length marks what zlib did not shrink.
        return (zipped ? little(-4 * count) : "") + std::string(4 * count, 0);
    };
    std::string file = " BDV" + little(0, version, 0, 97, '\0');
    if (version >= 220) file += little(zipped);
    file += version >= 218 ? "01234567-0123-0123-0123-0123456789ab" : "0123456789abcdef";
    file += little(0, 1) + text("old") + text("Tree_float_5_4_3") + text("") + std::string(24, 0);
    const glm::dmat4 scale(glm::dmat3(2));
    const glm::dmat4 same(1);
    file += version >= 219
                ? little(1) + text("name") + text("string") + text("old") + text("AffineMap") + little(scale)
                : little(0) + text("LinearTransform") + std::string(24, 0) + little(scale, same, same, same);
    file += little(1, 0.0F, 0, 1, glm::ivec3(0));
    for (const int slots : {32768, 4096}) file += mask(slots, 1) + mask(slots, 0) + values(slots - 1);
    return file + mask(512, 0b1011) + mask(512, 0b1011) + little(glm::ivec3(0), '\1') + values(512);
}

constexpr std::array<glm::ivec3, 4> kAcrossRegions{{{70, 3, 67}, {2, 131, 66}, {65, 66, 3}, {1, 1, 200}}};

}  // namespace

TEST_CASE(".binvox and .npy grids that cross regions keep each voxel") {
    const int shape = GENERATE(0, 1, 2, 3);
    const UpAxis up = GENERATE(UpAxis::y, UpAxis::z);
    CAPTURE(shape, up);
    std::mt19937 random(shape);
    const glm::ivec3 size = kAcrossRegions[shape];
    const std::vector<std::uint8_t> values = random_runs(random, size);
    const auto check = [&](const char* name, const std::string& file, glm::ivec3 axes) {
        CAPTURE(name);
        std::vector<Voxel> voxels;
        add_voxels(voxels, values, size, axes);
        check_has_voxels(load_bytes(name, file, {.up = up}), voxels, up);
    };
    std::string binvox = fmt::format("#binvox 2\ndim {} {} {}\ndata\n", size.x, size.z, size.y);
    for_each_run(values, 255,
                 [&](std::uint8_t value, std::uint32_t length) { binvox += little(value, char(length)); });
    check("a.binvox", binvox, {1, 2, 0});
    const std::string sides = fmt::format("{}, {}, {}", size.x, size.y, size.z);
    const std::string data(values.begin(), values.end());
    check("c.npy", npy_file("|u1", sides, data), {2, 1, 0});
    check("fortran.npy", npy_file("|u1", sides, data, true), {0, 1, 2});
}

TEST_CASE(".qb matrices that cross regions are merged, later ones on top") {
    const QbFlags flags{.right_handed = GENERATE(0, 1), .compressed = GENERATE(0, 1)};
    const UpAxis up = GENERATE(UpAxis::y, UpAxis::z);
    CAPTURE(flags.right_handed, flags.compressed, up);
    std::mt19937 random(7);
    std::string file = qb_header(flags, kAcrossRegions.size() + 1) + qb_matrix({0, 5, 0}, {}, {});
    std::vector<Voxel> voxels;
    glm::ivec3 position(-9, 4, -30);
    for (const glm::ivec3 size : kAcrossRegions) {
        const std::vector<std::uint8_t> values = random_runs(random, size);
        file += qb_matrix(size, ++position, qb_words(values, size, flags.compressed != 0));
        add_voxels(voxels, values, size, {0, 1, 2}, position);
    }
    for (Voxel& voxel : voxels) voxel.cell.z = flags.right_handed != 0 ? voxel.cell.z : -1 - voxel.cell.z;
    check_has_voxels(load_bytes("a.qb", file, {.up = up}), voxels, up);
}

TEST_CASE("a .qb slice may end before its last cell") {
    const std::string file =
        qb_header({.compressed = 1}, 1) + qb_matrix({2, 2, 3}, {}, {~0U, 6, 6, 0, ~0U, 6});
    CHECK(listing(load_bytes("a.qb", file, {.up = UpAxis::z})) == "0 0 0\n1 0 2\n");
}

// Written by OpenVDB 10, one to a stream with zlib and one to a file with Blosc. Each grid has the same seven
// voxels: "half" as 16-bit fog, "instance" with that tree and a turn, "mask" in a frustum, "vector" and
// "whole".
TEST_CASE(".vdb grids are read however they are stored") {
    const std::string file =
        read_file(source_path(GENERATE("tests/io/data/stream-zip.vdb", "tests/io/data/file-blosc.vdb")));
    std::string names;
    for (const vdb::Grid& grid : vdb::parse_file(file).grids) {
        vdb::check_tree(grid);
        names.append(grid.name).append(" ");
    }
    CHECK(names == "half instance mask vector whole ");
    if (!VOXSTAGE_OPENVDB) SKIP("built without OpenVDB");
    for (const char* name : {"half", "instance", "mask", "vector", "whole"}) {
        CAPTURE(name);
        const SceneData scene = load_bytes("a.vdb", file, {.up = UpAxis::z, .grid = name});
        CHECK(listing(scene) == "0 0 0\n0 0 1\n0 0 2\n0 0 3\n0 1 0\n0 2 0\n1 0 0\n");
        CHECK(scene.source_from_cells[0].x == Approx(name == std::string("instance") ? 2 : 1));
    }
    CHECK(load_bytes("a.vdb", file, {.threshold = 0.49}).tree.voxel_count() == 7);
    CHECK(load_bytes("a.vdb", file, {.threshold = 0.5}).tree.voxel_count() == 0);
    CHECK(warnings_of("a.vdb", file, {.grid = "whole", .threshold = 9}).ends_with("ignores --threshold\n"));
}

TEST_CASE(".vdb files of older versions are read") {
    const std::uint32_t version = GENERATE(217, 218, 219, 220, 221);
    CAPTURE(version);
    const std::string file = old_vdb(version, version != 220);
    const vdb::Grid grid = vdb::parse_file(file).grids.at(0);
    vdb::check_tree(grid);
    CHECK(grid.name == "old");
    CHECK_THROWS_WITH(vdb::parse_file(file.substr(0, file.size() - 1)), MENTIONS("cut short"));
    if (!VOXSTAGE_OPENVDB) SKIP("built without OpenVDB");
    const SceneData scene = load_bytes("a.vdb", file, {.up = UpAxis::z});
    CHECK(listing(scene) == "0 0 0\n0 0 1\n0 0 3\n");
    CHECK(scene.source_from_cells[0].x == 2);
}

TEST_CASE("a .vdb with a wrong length or position is refused before OpenVDB sees it") {
    const std::string file = read_file(source_path("tests/io/data/file-blosc.vdb"));
    const vdb::File sound = vdb::parse_file(file);
    const auto refused = [&](std::size_t at, const std::string& bytes, const std::string& cause) {
        const std::string damaged = std::string(file).replace(at, bytes.size(), bytes);
        const auto check_all = [&] {
            for (const vdb::Grid& grid : vdb::parse_file(damaged).grids) vdb::check_tree(grid);
        };
        CHECK_THROWS_WITH(check_all(), MENTIONS(cause));
    };
    refused(8, little(216), "older");
    refused(57, little(INT32_MAX), "the file ends early");   // The count of metadata.
    refused(61, little(INT32_MAX), "the file ends early");   // Of grids.
    refused(65, little(UINT32_MAX), "the file ends early");  // The length of the first one's name.
    refused(file.find("file_delayed_load") - 4, little(INT32_MAX), "the file ends early");
    refused(file.find("UniformScaleMap"), "X", "transform");
    refused(file.find("Tree_float") + 5, "half_", "not supported");

    // The tree opens with a count of buffers, the background, and counts of the root's tiles and children.
    const std::size_t tree = sound.grids[0].tree.data() - file.data();
    refused(tree + 12, little(INT32_MAX), "");
    refused(tree + 16, little(1), "position");
    const std::size_t values = tree + 28 + 2 * std::size_t{4096};
    refused(values, "\7", "a node's values");
    const std::size_t last_chunk = file.size() - (16 + 7 * 8);  // Blosc's header, and seven whole numbers.
    refused(last_chunk - 8, little(std::int64_t{-100'000}), "length");
    refused(last_chunk - 8, little(INT64_MAX), "the grid ends early");
    refused(last_chunk + 12, little(100'000), "length");
    const std::string_view mask = sound.grids[2].tree;
    refused(&mask.back() - file.data(), "\1", "a leaf's position");
    refused(&mask.back() - file.data() - 20, "\1", "a leaf's mask");
}
