#include <glm/geometric.hpp>

#include "svo/build/edit/edit.hpp"
#include "tests/io/samples.hpp"
#include "tests/io/scenes.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;
using namespace voxstage::test;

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

TEST_CASE("formats without materials say that they leave them out") {
    const TempFolder folder;
    SceneData scene = random_scene(1, 5, 3);
    const auto warnings = [&](const char* name) {
        Warnings progress;
        save_scene(scene, folder / name, progress);
        return progress.messages.size();
    };
    scene.materials.assign(scene.materials.size(), {});
    CHECK(warnings("a.txt") == 0);
    scene.materials[0].emission = 2;
    CHECK(std::array{warnings("a.txt"), warnings("a.ply"), warnings("a.vox"), warnings("a.svo")} ==
          std::array<std::size_t, 4>{1, 1, 0, 0});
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
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t slot) {
        const Attribute a = scene.attributes.view()[slot];
        const Attribute b = loaded.attributes.view()[find_voxel(loaded.tree.view(), cell)];
        error += std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
        changed_materials += scene.materials[a.material] != loaded.materials[b.material] ? 1 : 0;
    });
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

TEST_CASE("an edited scene, whose nodes no longer align with its cells, is written whole") {
    const SceneData start = random_scene(5, 600, 3);
    Store store(start.tree.nodes(), start.attributes);
    const SceneData scene =
        with_stroke(store, start, Stroke::fill, {Sphere{{-9, -70, -3}, 4}, glm::dmat4(1)}, {});
    REQUIRE(scene.tree.box().low != glm::ivec3(0));
    const std::string name = GENERATE("a.txt", "a.vox", "a.svo");
    CHECK(sha256(listing(load_bytes(name, saved(scene, name)), Detail::colours)) ==
          sha256(listing(scene, Detail::colours)));
}

TEST_CASE("a solid too large to list is refused with its size, and leaves no file") {
    Progress progress;
    const std::vector<SolidCube> solid{{glm::ivec3(0), 4096, {}}};
    const SceneData scene = build_scene(Drawing{{}, {}, solid}, progress);
    const TempFolder folder;
    CHECK_THROWS_WITH(save_scene(scene, folder / "a.txt", progress),
                      MENTIONS("a.txt: 68719476736 voxels would take about 1.5 TB"));
    CHECK_THROWS_WITH(save_scene(scene, folder / "a.ply", progress), MENTIONS("1.0 TB"));
    CHECK_THROWS_WITH(save_scene(scene, folder / "a.vox", progress), MENTIONS("274.9 GB"));
    CHECK(std::filesystem::is_empty(folder.path()));
}
