#include <glm/geometric.hpp>

#include "svo/io/core/formats.hpp"
#include "svo/io/native/svo_sections.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

bool is_refused(std::string_view svo_file) {
    Progress progress;
    try {
        read_svo(svo_file, {}, progress);
    } catch (const Error&) {
        return true;
    }
    return false;
}

/// A file as docs/svo-format.md describes it, with one brick at the origin.
struct HandMadeSvo {
    glm::ivec3 size{4, 2, 2};
    std::uint64_t voxels = 10;
    std::string palette = little(Attribute{1, 1, 1}, Attribute{2, 2, 2});
    // Under a chain of first children, a cube of 4 has a full octant 0, and cells 1 and 2 of octant 1.
    std::string brick = std::string(6, 1) + little('\3', '\0', '\6');
    std::string colours = std::string(9, 0) + '\1';
    std::string extra;

    std::string bytes() const {
        using svo::pack_section;
        return "\x89SVO\r\n\x1A\n" + little(1) + pack_section("HEAD", little(size, voxels, glm::dmat4(1))) +
               pack_section("MATL", little(0, 1.0F, 0.0F, 1.5F, 0.0F, 0.0F)) + pack_section("CAMS", "") +
               pack_section("PALT", palette) + pack_section("TREE", std::string(8, 1)) +
               pack_section("BRIK", brick) + pack_section("COLR", colours) + extra + pack_section("DONE", "");
    }
};

SceneData solid_cube(int side) {
    Progress progress;
    const auto fill = [&](std::size_t, Region& region) {
        region.set_box(glm::ivec3(0), glm::ivec3(side), {});
    };
    return build_scene(regions_in_box(glm::ivec3(side)), fill, progress);
}

}  // namespace

TEST_CASE(".svo keeps everything") {
    const int side = GENERATE(1, 2, 5, 64, 256, 257, 2048, 65536);
    const int colours = GENERATE(1, 200, 5000);
    CAPTURE(side, colours);
    SceneData scene = random_scene(side + colours, side, colours);
    scene.cameras = {{"Über", {1, 2, 3}, {4, 5, 6}, 45, 7}};
    scene.source_from_cells[3] = {6'400'000.125, -2, 0.1, 1};
    const SceneData loaded = load_bytes("A B.SVO", saved(scene, "a.Svo"));
    CHECK(sha256(listing(loaded, Detail::materials)) == sha256(listing(scene, Detail::materials)));
    CHECK(loaded.tree.size() == scene.tree.size());
    CHECK(loaded.attributes.bytes() == scene.attributes.bytes());
    CHECK(loaded.materials == scene.materials);
    CHECK(loaded.source_from_cells == scene.source_from_cells);
    REQUIRE(loaded.cameras.size() == 1);
    const auto& [name, eye, target, fov, height] = loaded.cameras[0];
    CHECK(name + little(eye, target, fov, height) ==
          "Über" + little(1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 45.0, 7.0));
}

TEST_CASE(".svo is read and written as specified, and unknown sections are skipped") {
    HandMadeSvo file;
    const SceneData scene = load_bytes("a.svo", file.bytes());
    CHECK(listing(scene, Detail::colours).ends_with("1 1 1 1 1 1\n2 1 0 2 2 2\n3 0 0 1 1 1\n"));
    CHECK(saved(scene, "a.svo") == file.bytes());
    file.extra = svo::pack_section("NEW!", "from a later release");
    CHECK(listing(load_bytes("a.svo", file.bytes())) == listing(scene));
}

TEST_CASE(".svo stores a full subtree as one byte") {
    const SceneData cube = solid_cube(GENERATE(256, 300));
    const std::string file = saved(cube, "a.svo");
    const svo::Sections sections(file);
    CHECK(svo::unpack_section(sections.all("BRIK")[0], 100) == std::string(1, 0));
    const SceneData loaded = load_bytes("a.svo", file);
    CHECK(loaded.tree.size() == cube.tree.size());
    CHECK(loaded.tree.voxel_count() == cube.tree.voxel_count());
}

TEST_CASE("version 1 of .svo stays readable") {
    const std::string name = GENERATE("one-colour", "palette", "true-colour");
    const std::map<std::string, std::string> digests{{"one-colour", "1b2155ccf425c3bf"},
                                                     {"palette", "10af255bb36c2f7a"},
                                                     {"true-colour", "71cf817cf2d131cc"}};
    const SceneData scene = load(source_path("tests/io/data/v1-" + name + ".svo"));
    CHECK(sha256(listing(scene, Detail::materials)).substr(0, 16) == digests.at(name));
    CHECK(scene.materials.at(2) == Material{MaterialKind::glass, 0.75, 0, 1.25, 0.5, 40});
    CHECK(scene.cameras.at(0).name == "Front");
    CHECK(scene.cameras.at(0).target == glm::dvec3(4, 5, 6));
    CHECK(scene.source_from_cells[3] == glm::dvec4(7, 8, 9, 1));
}

TEST_CASE("a flipped byte or a cut anywhere in a .svo is reported") {
    HandMadeSvo sample;
    sample.extra = svo::pack_section("NEW!", "skipped, but checked");
    const std::string file = sample.bytes();
    REQUIRE(!is_refused(file));
    CHECK(is_refused(file + '\0'));
    for (std::size_t at = 0; at < file.size(); ++at) {
        CAPTURE(at);
        CHECK(is_refused(file.substr(0, at)));
        for (const char flip : {'\x01', '\x80', '\xFF'}) {
            std::string damaged = file;
            damaged[at] = static_cast<char>(damaged[at] ^ flip);
            CHECK(is_refused(damaged));
        }
    }
}

TEST_CASE("a .svo with good checksums and bad content is refused") {
    const auto refuses = [](std::string_view cause, auto change) {
        HandMadeSvo file;
        change(file);
        const std::string message = load_error("a.svo", file.bytes());
        CAPTURE(cause, message);
        CHECK(message.find(cause) != std::string::npos);
    };
    refuses("box", [](HandMadeSvo& f) { f.size.x = 3; });
    refuses("box", [](HandMadeSvo& f) { f.size.z = 300; });
    refuses("box", [](HandMadeSvo& f) { f.brick[0] = 2; });
    refuses("out of range", [](HandMadeSvo& f) { f.size.y = -1; });
    refuses("out of range", [](HandMadeSvo& f) { f.voxels = 1ULL << 40; });
    refuses("fewer voxels", [](HandMadeSvo& f) { f.voxels = 11; });
    refuses("more voxels", [](HandMadeSvo& f) { f.brick = {'\0'}; });
    refuses("ends early", [](HandMadeSvo& f) { f.brick.pop_back(); });
    refuses("without a parent", [](HandMadeSvo& f) { f.brick += '\1'; });
    refuses("missing colour", [](HandMadeSvo& f) { f.colours[0] = 2; });
    refuses("missing material", [](HandMadeSvo& f) { f.palette[3] = 1; });
    refuses("fewer colours", [](HandMadeSvo& f) { f.colours.pop_back(); });
    refuses("claims a size", [](HandMadeSvo& f) { f.colours.resize(1 << 22); });
    refuses("2 BRIK", [](HandMadeSvo& f) { f.extra = svo::pack_section("BRIK", f.brick); });
}

TEST_CASE(".txt and .vox keep cells and colours, and an empty scene stays empty") {
    const std::string name = GENERATE("a.txt", "a.vox", "a.svo");
    CHECK(load_bytes(name, saved({}, name)).tree.voxel_count() == 0);
    for (const int side : {1, 5, 256, 700, 65536}) {
        CAPTURE(name, side);
        const SceneData scene = random_scene(side, side, 255);
        CHECK(sha256(listing(load_bytes(name, saved(scene, name)), Detail::colours)) ==
              sha256(listing(scene, Detail::colours)));
    }
}

TEST_CASE(".vox keeps cameras") {
    SceneData scene = random_scene(1, 41, 3);
    scene.cameras = {{"", {-30, 60, 70}, {20, 10, 5}, 50, 0}, {"", {90, -10, 0}, {20, 20, 20}, 60, 80}};
    const SceneData loaded = load_bytes("a.vox", saved(scene, "a.vox"));
    REQUIRE(loaded.cameras.size() == 2);
    CHECK(glm::distance(loaded.cameras[0].eye, scene.cameras[0].eye) < 0.01);
    CHECK(loaded.cameras[0].target == scene.cameras[0].target);
    CHECK(loaded.cameras[0].fov_degrees == 50);
    CHECK(loaded.cameras[1].ortho_height == Approx(80).epsilon(1e-4));
}

TEST_CASE(".vox keeps materials, and says so if it reduces the colours") {
    const int colours = GENERATE(255, 256, 100'000);
    const SceneData scene = random_scene(2, 300, colours);
    const TempFolder folder;
    Warnings warnings;
    save_scene(scene, folder / "a.vox", warnings);
    CHECK(warnings.messages.size() == (colours > 255 ? 1 : 0));
    const SceneData loaded = load(folder / "a.vox");
    REQUIRE(listing(loaded) == listing(scene));

    double error = 0;
    int changed_materials = 0;
    for (std::uint32_t voxel = 0; voxel < scene.tree.voxel_count(); ++voxel) {
        const Attribute a = scene.attributes.view()[voxel];
        const Attribute b = loaded.attributes.view()[voxel];
        error += std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
        changed_materials += scene.materials[a.material] != loaded.materials[b.material] ? 1 : 0;
    }
    CHECK(changed_materials == 0);
    // 85 entries a material cut evenly spread colours into cubes 58 wide. The mean error is a quarter of 58.
    CHECK(error / 3 / double(scene.tree.voxel_count()) < (colours > 256 ? 16 : 0.2));
}

TEST_CASE(".ply holds Y-up cell centres, and reads back") {
    const std::string file = saved(load_bytes("a.txt", "0 0 0 000000\n1 2 3 0a141e"), "a.ply");
    CHECK(file.find("element vertex 2\n") != std::string::npos);
    CHECK(file.ends_with(little(1.5F, 3.5F, -2.5F, '\12', '\24', '\36')));

    const SceneData scene = random_scene(3, GENERATE(1, 300, 65536), 5000);
    LoadOptions options;
    options.voxel_size = 1;
    CHECK(sha256(listing(load_bytes("a.ply", saved(scene, "a.ply"), options), Detail::colours)) ==
          sha256(listing(scene, Detail::colours)));
}

TEST_CASE("a cancelled save leaves the old file and nothing else") {
    const TempFolder folder;
    const auto path = folder.write(GENERATE("a.svo", "a.vox", "a.txt", "a.ply"), "old");
    Progress progress;
    progress.cancel();
    CHECK_THROWS_AS(save_scene(random_scene(4, 50, 3), path, progress), Cancelled);
    CHECK_THROWS_AS(save_scene({}, folder / "a.qb", progress), UsageError);
    CHECK(read_file(path) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}
