#include "svo/build/builder.hpp"

#include <climits>
#include <map>
#include <random>
#include <set>

#include <glm/common.hpp>

#include "svo/util/memory.hpp"
#include "svo/util/parallel.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;

namespace {

using Oracle = std::map<std::array<int, 3>, Attribute>;

Attribute numbered(std::uint32_t number) {
    return std::bit_cast<Attribute>(number);
}

void require_same(const SceneData& scene, const Oracle& oracle) {
    glm::ivec3 low(INT_MAX);
    glm::ivec3 high(INT_MIN);
    std::set<std::uint32_t> distinct;
    for (const auto& [cell, attribute] : oracle) {
        low = glm::min(low, {cell[0], cell[1], cell[2]});
        high = glm::max(high, {cell[0], cell[1], cell[2]});
        distinct.insert(std::bit_cast<std::uint32_t>(attribute));
    }
    REQUIRE(scene.tree.voxel_count() == oracle.size());
    REQUIRE(scene.tree.size() == high - low + 1);
    REQUIRE(scene.source_from_cells[3] == glm::dvec4(low, 1));

    const OctreeView tree = scene.tree.view();
    std::size_t wrong = 0;
    for (const auto& [cell, attribute] : oracle) {
        const std::uint32_t voxel = find_voxel(tree, glm::ivec3(cell[0], cell[1], cell[2]) - low);
        wrong += voxel == kNoVoxel || scene.attributes.view()[voxel] != attribute;
    }
    REQUIRE(wrong == 0);

    const std::size_t palette_bytes = 4 * distinct.size() + (distinct.size() > 1 ? oracle.size() : 0);
    REQUIRE(scene.attributes.per_voxel == (distinct.size() > 256));
    REQUIRE(scene.attributes.bytes() <= (distinct.size() > 256 ? 4 * oracle.size() : palette_bytes));
}

}  // namespace

TEST_CASE("a list of voxels builds what a map holds, in the smallest attribute form") {
    const int side = GENERATE(1, 2, 5, 16, 17, 64, 65, 300, 65536);
    const unsigned colours = GENERATE(1, 2, 256, 257, 100000);
    CAPTURE(side, colours);
    std::mt19937 random(side + colours);
    std::uniform_int_distribution<int> coordinate(-1000, side - 1001);
    std::vector<Voxel> voxels;
    Oracle oracle;
    for (unsigned i = 0; i < 1500; ++i) {
        const glm::ivec3 cell{coordinate(random), coordinate(random), coordinate(random)};
        voxels.push_back({cell, numbered(i % colours)});
        oracle[{cell.x, cell.y, cell.z}] = voxels.back().attribute;
    }
    Progress progress;
    require_same(build_scene(voxels, progress), oracle);
}

TEST_CASE("boxes that are set and cleared across regions build what a map holds") {
    const unsigned seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto draw = [&](int low, int high) {
        std::uniform_int_distribution<int> number(low, high);
        return glm::ivec3{number(random), number(random), number(random)};
    };
    std::vector<std::pair<glm::ivec3, glm::ivec3>> boxes;
    const auto clears = [](std::size_t box) { return box % 4 == 3; };
    const auto attribute = [&](std::uint32_t box) { return numbered(box % (1 + seed % 3)); };
    Oracle oracle;
    for (std::uint32_t box = 0; box < 16; ++box) {
        const glm::ivec3 low = draw(45, 70);
        const glm::ivec3 high = boxes.emplace_back(low, low + draw(0, 14)).second;
        for (int x = low.x; x < high.x; ++x) {
            for (int y = low.y; y < high.y; ++y) {
                for (int z = low.z; z < high.z; ++z) {
                    oracle[{x, y, z}] = attribute(box);
                    if (clears(box)) oracle.erase({x, y, z});
                }
            }
        }
    }
    const auto fill = [&](std::size_t, Region& region) {
        for (std::uint32_t box = 0; box < boxes.size(); ++box) {
            region.set_box(boxes[box].first, boxes[box].second, attribute(box));
            if (clears(box)) region.clear_box(boxes[box].first, boxes[box].second);
        }
    };
    Progress progress;
    require_same(build_scene(regions_in_box(glm::ivec3(200)), fill, progress), oracle);
}

TEST_CASE("opposite corners of the largest cube take a path of nodes each") {
    Progress progress;
    std::vector<Voxel> voxels{{glm::ivec3(0), {}}, {glm::ivec3(kMaxSide - 1), {}}};
    const SceneData scene = build_scene(voxels, progress);
    CHECK(scene.tree.size() == glm::ivec3(kMaxSide));
    CHECK(scene.tree.node_count() == 2 * kMaxTiers - 1);

    voxels[0].cell.y = GENERATE(-1, INT_MIN);
    CHECK_THROWS_AS(build_scene(voxels, progress), Error);
}

TEST_CASE("equal subtrees and equal runs of attributes are stored once, on any number of threads") {
    const ThreadLimit threads(GENERATE(1, 4));
    // Every leaf has the same two voxels, so every tier is one group of 64 equal nodes.
    const auto fill = [](std::size_t, Region& region) {
        CellBox{glm::ivec3(0), glm::ivec3(kBlocksPerSide)}.for_each_cell([&](glm::ivec3 block) {
            region.set(region.low() + 4 * block, numbered(1));
            region.set(region.low() + 4 * block + 3, numbered(2));
        });
    };
    Progress progress;
    const SceneData scene = build_scene(regions_in_box(glm::ivec3(256)), fill, progress);
    CHECK(scene.tree.voxel_count() == 2 * 64 * 64 * 64);
    CHECK(scene.tree.node_count() == 1 + 3 * 64);
    CHECK(scene.attributes.slot_count() == 2);
}

TEST_CASE("solid cubes and frames are placed without being drawn") {
    const std::vector<glm::ivec3> regions{{0, 0, 1}};
    int drawn = 0;
    const auto fill = [&](std::size_t, Region& region) {
        region.set(region.low() + 5, numbered(1));
        ++drawn;
    };
    const std::vector<SolidCube> solids{{glm::ivec3(16384), 16384, numbered(2)},
                                        {{128, 64, 64}, 64, numbered(3)}};
    Progress progress;
    SceneBuilder builder(progress);
    builder.add_frame({regions, fill, solids});
    builder.add_frame({{}, fill});
    builder.add_frame({regions, fill});
    const SceneData scene = std::move(builder).finish();

    const glm::ivec3 low(5, 5, 64);
    const auto at = [&](int frame, glm::ivec3 cell) {
        const std::uint32_t slot = find_voxel(scene.tree.showing(frame).view(), cell - low);
        return slot == kNoVoxel ? 0 : std::bit_cast<std::uint32_t>(scene.attributes.view()[slot]);
    };
    CHECK(drawn == 2);
    CHECK(scene.source_from_cells[3] == glm::dvec4(low, 1));
    CHECK(scene.tree.size() == 32768 - low);
    CHECK(scene.tree.voxel_count() == (std::uint64_t{1} << 42) + 64 * 64 * 64 + 1);
    CHECK(scene.tree.showing(1).voxel_count() == 0);
    CHECK(scene.tree.showing(2).voxel_count() == 1);
    CHECK(std::array{at(0, {5, 5, 69}), at(0, glm::ivec3(32767)), at(0, {191, 64, 127}),
                     at(0, {192, 64, 127}), at(1, {5, 5, 69}), at(2, {5, 5, 69}),
                     at(2, {191, 64, 127})} == std::array{1U, 2U, 3U, 0U, 0U, 1U, 0U});
    CHECK(scene.bytes() < 10'000);
}

TEST_CASE("nothing builds an empty scene") {
    Progress progress;
    CHECK(build_scene(std::span<const Voxel>(), progress).tree.voxel_count() == 0);
    CHECK(build_scene(
              regions_in_box(glm::ivec3(100)), [](std::size_t, Region&) {}, progress)
              .tree.voxel_count() == 0);
}

TEST_CASE("a cancelled build stops early") {
    Progress progress;
    const std::vector<glm::ivec3> regions = regions_in_box(glm::ivec3(2048));
    std::atomic<std::size_t> filled = 0;
    const auto fill = [&](std::size_t, Region&) {
        progress.cancel();
        ++filled;
    };
    CHECK_THROWS_AS(build_scene(regions, fill, progress), Cancelled);
    CHECK(filled < regions.size() / 2);
}

TEST_CASE("asking for more memory than there is says how much") {
    CHECK_NOTHROW(require_memory(20e6, "a little"));
    CHECK_THROWS_WITH(require_memory(2.5e15, "the grid"),
                      Catch::Matchers::StartsWith("the grid needs 2.5 PB of memory"));
}
