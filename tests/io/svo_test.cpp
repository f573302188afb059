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

std::string file_start(int version, glm::ivec3 size, std::uint64_t voxels, const std::string& palette) {
    using svo::pack_section;
    return "\x89SVO\r\n\x1A\n" + little(version) + pack_section("HEAD", little(size, voxels, glm::dmat4(1))) +
           pack_section("MATL", little(0, 1.0F, 0.0F, 1.5F, 0.0F, 0.0F)) + pack_section("CAMS", "") +
           pack_section("PALT", palette);
}

/// A file of version 1 as docs/svo-format.md describes it, with one brick at the origin.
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
        return file_start(1, size, voxels, palette) + pack_section("TREE", std::string(8, 1)) +
               pack_section("BRIK", brick) + pack_section("COLR", colours) + extra + pack_section("DONE", "");
    }
};

/// The example of version 2 there: two leaves that share a run of two colours.
struct SharedSvo {
    glm::ivec3 size{6, 1, 1};
    std::uint64_t voxels = 4;
    std::string palette = little(Attribute{1, 1, 1}, Attribute{2, 2, 2});
    std::string grid = little(glm::ivec3(0), 2, 2, 1);
    std::string roots = little(0);
    std::string leaves = little(3ULL, 3ULL, 0, 1);
    std::string top = little(3ULL, 0);
    std::string slots = little('\0', '\1');

    std::string bytes() const {
        using svo::pack_section;
        return file_start(2, size, voxels, palette) + pack_section("GRID", grid) +
               pack_section("ROOT", roots) + pack_section("NODE", leaves) + pack_section("NODE", top) +
               pack_section("SLOT", slots) + pack_section("DONE", "");
    }
};

template <class File, class Change>
void check_refused_as(std::string_view cause, Change change) {
    File file;
    change(file);
    CHECK_THAT(load_error("a.svo", file.bytes()), MENTIONS(std::string(cause)));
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

TEST_CASE("version 1 of .svo is read as specified, and unknown sections are skipped with a warning") {
    HandMadeSvo file;
    const SceneData scene = load_bytes("a.svo", file.bytes());
    CHECK(listing(scene, Detail::colours).ends_with("1 1 1 1 1 1\n2 1 0 2 2 2\n3 0 0 1 1 1\n"));
    CHECK(warnings_of("a.svo", file.bytes()).empty());
    file.extra = svo::pack_section("NEW!", "from a later release");
    CHECK(listing(load_bytes("a.svo", file.bytes())) == listing(scene));
    CHECK_THAT(warnings_of("a.svo", file.bytes()), MENTIONS("NEW!"));
}

TEST_CASE("a full brick of version 1 is not expanded") {
    using svo::pack_section;
    const SceneData cube =
        load_bytes("a.svo", file_start(1, glm::ivec3(256), 1 << 24, little(Attribute{})) +
                                pack_section("TREE", std::string(8, 1)) +
                                pack_section("BRIK", std::string(1, 0)) + pack_section("DONE", ""));
    CHECK(cube.tree.voxel_count() == 1 << 24);
    CHECK(cube.tree.node_count() == 1 + 3 * 64);
}

TEST_CASE("version 2 of .svo is read and written as specified") {
    SharedSvo file;
    const std::string voxels = "0 0 0 1 1 1\n1 0 0 2 2 2\n4 0 0 1 1 1\n5 0 0 2 2 2\n";
    CHECK(listing(load_bytes("a.svo", file.bytes()), Detail::colours) == voxels);
    CHECK(saved(load_bytes("a.txt", "0 0 0 010101\n1 0 0 020202\n4 0 0 010101\n5 0 0 020202"), "a.svo") ==
          file.bytes());

    // The same voxels a cell further up, with the second link written out.
    file.grid = little(glm::ivec3(0, 0, 1), 2, 2, 1);
    file.leaves = little(3ULL << 16, 3ULL << 16, 0, 2);
    CHECK(listing(load_bytes("a.svo", file.bytes()), Detail::colours) == voxels);
}

TEST_CASE("a solid stays small in a .svo") {
    Progress progress;
    const std::vector<SolidCube> solid{{glm::ivec3(0), kMaxSide, {}}};
    const std::string file = saved(build_scene(Drawing{{}, {}, solid}, progress), "a.svo");
    CHECK(file.size() < 1000);
    CHECK(load_bytes("a.svo", file).tree.voxel_count() == std::uint64_t{1} << 48);
}

TEST_CASE("a .svo keeps every frame, and other formats say that they do not") {
    Progress progress;
    SceneBuilder builder(progress);
    const std::vector<glm::ivec3> regions{{0, 0, 0}};
    for (const int length : {1, 0, 9})
        builder.add_frame(
            {regions, [&](std::size_t, Region& region) { region.set_box({}, {length, 1, 1}, {}); }});
    const SceneData animation = std::move(builder).finish();
    const std::string file = saved(animation, "a.svo");
    const auto frame = [&](int number) { return load_bytes("a.svo", file, {.scene_frame = number}).tree; };
    CHECK(load_bytes("a.svo", file).tree.roots().size() == 3);
    CHECK(std::array{frame(0).voxel_count(), frame(1).voxel_count(), frame(2).voxel_count()} ==
          std::array<std::uint64_t, 3>{1, 0, 9});
    CHECK(frame(0).roots().size() == 1);
    CHECK(frame(1).size() == glm::ivec3(9, 1, 1));
    CHECK_THROWS_AS(frame(3), UsageError);

    const TempFolder folder;
    Warnings warnings;
    save_scene(animation, folder / "a.txt", warnings);
    REQUIRE(warnings.messages.size() == 1);
    CHECK_THAT(warnings.messages[0], MENTIONS("animation is left out"));
}

TEST_CASE("every version of .svo stays readable") {
    const std::string version = GENERATE("v1-", "v2-");
    const std::string name = GENERATE("one-colour", "palette", "true-colour");
    const std::map<std::string, std::string> digests{{"one-colour", "1b2155ccf425c3bf"},
                                                     {"palette", "10af255bb36c2f7a"},
                                                     {"true-colour", "71cf817cf2d131cc"}};
    const SceneData scene = load(source_path("tests/io/data/" + version + name + ".svo"));
    CHECK(sha256(listing(scene, Detail::materials)).substr(0, 16) == digests.at(name));
    CHECK(scene.materials.at(2) == Material{MaterialKind::glass, 0.75, 0, 1.25, 0.5, 40});
    CHECK(scene.cameras.at(0).name == "Front");
    CHECK(scene.cameras.at(0).target == glm::dvec3(4, 5, 6));
    CHECK(scene.source_from_cells[3] == glm::dvec4(7, 8, 9, 1));
}

TEST_CASE("a flipped byte or a cut anywhere in a .svo is reported") {
    HandMadeSvo sample;
    sample.extra = svo::pack_section("NEW!", "skipped, but checked");
    const std::string file = GENERATE(true, false) ? sample.bytes() : SharedSvo().bytes();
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
        check_refused_as<HandMadeSvo>(cause, change);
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

TEST_CASE("a .svo whose links, roots or box are wrong is refused") {
    const auto refuses = [](std::string_view cause, auto change) {
        check_refused_as<SharedSvo>(cause, change);
    };
    // The node after the last leaf is the root itself.
    refuses("node 2 links past", [](SharedSvo& f) { f.top = little(1ULL, 2 + 2); });
    refuses("node 2 links past", [](SharedSvo& f) { f.top = little(7ULL, 0); });
    refuses("node 2 links past", [](SharedSvo& f) { f.top = little(3ULL, ~0U); });
    refuses("node 1 links past", [](SharedSvo& f) { f.leaves = little(3ULL, 3ULL, 0, 0); });
    refuses("no children", [](SharedSvo& f) { f.leaves = little(3ULL, 0ULL, 0, 0); });
    refuses("missing root", [](SharedSvo& f) { f.roots = little(0, 1); });
    refuses("ends early", [](SharedSvo& f) { f.roots = ""; });
    refuses("box", [](SharedSvo& f) { f.size.x = 5; });
    refuses("box", [](SharedSvo& f) { f.grid = little(glm::ivec3(1, 0, 0), 2, 2, 1); });
    refuses("box", [](SharedSvo& f) { f.size.y = 0; });
    refuses("origin", [](SharedSvo& f) { f.grid = little(glm::ivec3(-1), 2, 2, 1); });
    refuses("should have", [](SharedSvo& f) { f.grid = little(glm::ivec3(0), 2, 1 << 30, 1); });
    refuses("limit", [](SharedSvo& f) { f.grid = little(glm::ivec3(0), 2, ~0U, 1); });
    refuses("too short", [](SharedSvo& f) { f.leaves.pop_back(); });
    refuses("missing colour", [](SharedSvo& f) { f.slots[1] = 2; });
    refuses("missing material", [](SharedSvo& f) { f.palette = "", f.slots = little(0, ~0U); });
    refuses("fewer voxels", [](SharedSvo& f) { f.voxels = 5; });
}
