#include "svo/build/builtin/builtin.hpp"

#include <cmath>

#include "svo/util/parallel.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;

namespace {

SceneData built(std::string_view name, int resolution) {
    Progress progress;
    return build_builtin(name, resolution, std::nullopt, progress);
}

}  // namespace

TEST_CASE("each built-in scene has the resolution that was asked for, or is refused") {
    for (const Builtin* builtin : builtins()) {
        for (const int resolution : {1, 2, 9, 100}) {
            CAPTURE(builtin->name, resolution);
            const glm::ivec3 size = built(builtin->name, resolution).tree.size();
            CHECK(std::max({size.x, size.y, size.z}) == resolution);
        }
        CHECK_THROWS_WITH(built(builtin->name, kMaxSide), Catch::Matchers::EndsWith("would fit"));
        CHECK_THROWS_WITH(built(builtin->name, kMaxSide + 1), Catch::Matchers::EndsWith("would fit"));
        CHECK_THROWS_AS(built(builtin->name, 0), UsageError);
    }
    CHECK_THROWS_WITH(built("atlantis", 8), Catch::Matchers::EndsWith("island, forest, menger"));
}

TEST_CASE("the estimates of the built-in scenes are near what they take") {
    for (const Builtin* builtin : builtins()) {
        CAPTURE(builtin->name);
        const int resolution = builtin == &kMenger ? 300 : 1024;
        const SceneData scene = built(builtin->name, resolution);
        const Footprint estimate = builtin->estimate(resolution);
        CHECK(estimate.bytes == Approx(scene.bytes()).epsilon(0.25));
    }
}

TEST_CASE("the sponge keeps 20 of every 27 cubes") {
    const SceneData scene = built("menger", 81);
    CHECK(scene.tree.voxel_count() == 20 * 20 * 20 * 20);
    CHECK(find_voxel(scene.tree.view(), {40, 40, 0}) == kNoVoxel);
    CHECK(find_voxel(scene.tree.view(), {40, 0, 0}) != kNoVoxel);
}

TEST_CASE("the forest is the benchmark's: its ground follows the formula, under 2.4 million voxels in all") {
    const SceneData scene = built("forest", 1024);
    CHECK(scene.tree.voxel_count() == Approx(2.4e6).epsilon(0.02));
    const auto height = [](int column, int row) {
        const double x = column / 1024.0;
        const double y = row / 1024.0;
        double sum = 0.1;
        for (int i = 0; i < 5; ++i) {
            const double f = 7 * std::pow(2.1, i);
            sum += 0.04 * std::pow(0.42, i) * std::sin(f * x + 1.7 * i + std::sin(0.7 * f * y)) *
                   std::cos(f * y + i);
        }
        return static_cast<int>(1024 * sum);
    };
    const auto lowest = [&](int x, int y) {
        int z = 0;
        while (z < 1024 && find_voxel(scene.tree.view(), {x, y, z}) == kNoVoxel) ++z;
        return z;
    };
    for (int i = 1; i < 50; ++i) {
        const int x = i * 397 % 1024;
        const int y = i * 211 % 1024;
        CHECK(lowest(x, y) - lowest(0, 0) == height(x, y) - height(0, 0));
    }
}

TEST_CASE("the island has a bed under its water, lit windows and open views, on any number of threads") {
    const SceneData scene = built("island", 400);
    const OctreeView tree = scene.tree.view();
    int water = 0;
    int bottomless = 0;
    int glowing = 0;
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t voxel) {
        const Material& material = scene.materials.at(scene.attributes.view()[voxel].material);
        glowing += material.emission > 0;
        if (material.kind != MaterialKind::glass) return;
        ++water;
        bottomless += find_voxel(tree, {cell.x, cell.y, cell.z - 1}) == kNoVoxel;
    });
    CHECK(water > 100'000);
    CHECK(bottomless == 0);
    CHECK(glowing > 50);

    REQUIRE(scene.cameras.size() > 2);
    for (const SceneCamera& camera : scene.cameras) {
        int overhead = 0;
        for (glm::ivec3 cell(camera.eye); cell.z < tree.size.z; ++cell.z)
            overhead += find_voxel(tree, cell) != kNoVoxel;
        CHECK(overhead == 0);
    }

    const ThreadLimit one_thread(1);
    const SceneData again = built("island", 400);
    REQUIRE(scene.tree.node_count() == again.tree.node_count());
    const std::uint64_t* masks = scene.tree.view().masks;
    CHECK(std::equal(masks, masks + scene.tree.node_count(), again.tree.view().masks));
}
