#include "svo/tree/cursor.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "svo/build/builder.hpp"
#include "svo/tree/inner_table.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;

namespace {

using Cell = std::array<int, 3>;
using Numbered = std::vector<std::pair<Cell, std::uint32_t>>;

Cell plain(glm::ivec3 cell) {
    return {cell.x, cell.y, cell.z};
}

/// The oracle: a list of cells, each with its path from the root as digits of base 64, found by division.
struct CellList {
    int tiers;
    std::map<std::uint64_t, Cell> by_path;

    void add(Cell cell) {
        std::uint64_t path = 0;
        for (int step = 1 << 2 * (tiers - 1); step > 0; step /= 4) {
            path = path * 64 + cell[0] / step % 4 + cell[1] / step % 4 * 4 + cell[2] / step % 4 * 16;
        }
        by_path[path] = cell;
    }

    /// Each voxel is numbered in its attribute.
    Numbered numbered() const {
        Numbered all;
        for (const auto& [path, cell] : by_path)
            all.emplace_back(cell, static_cast<std::uint32_t>(all.size()));
        return all;
    }

    SceneData build() const {
        std::vector<Voxel> voxels;
        for (const auto& [cell, number] : numbered())
            voxels.push_back({{cell[0], cell[1], cell[2]}, std::bit_cast<Attribute>(number)});
        Progress silent;
        return build_scene(voxels, silent);
    }
};

/// Clumps, so that some leaves hold many voxels, and the first and the last cell.
CellList random_cells(int tiers, std::mt19937& random) {
    const int side = 1 << 2 * tiers;
    CellList cells{tiers, {}};
    cells.add({0, 0, 0});
    cells.add({side - 1, side - 1, side - 1});
    const auto near = [&](int centre, int reach) {
        return (centre + static_cast<int>(random() % reach)) % side;
    };
    for (int clump = 0; clump < 6; ++clump) {
        const Cell centre{near(0, side), near(0, side), near(0, side)};
        for (int i = 0; i < 8 * tiers; ++i)
            cells.add({near(centre[0], 6), near(centre[1], 6), near(centre[2], 6)});
    }
    return cells;
}

Numbered voxels_in(const Cursor& root, glm::ivec3 low, glm::ivec3 high) {
    Numbered found;
    root.for_each_voxel_in(
        low, high, [&](glm::ivec3 cell, std::uint32_t slot) { found.emplace_back(plain(cell), slot); });
    return found;
}

}  // namespace

TEST_CASE("a cursor finds the voxels and the nodes that a list of cells has") {
    const int tiers = GENERATE(1, 2, 3, 5, kMaxTiers);
    const unsigned seed = GENERATE(range(0U, 4U));
    CAPTURE(tiers, seed);
    std::mt19937 random(seed);
    const CellList cells = random_cells(tiers, random);
    const Numbered expected = cells.numbered();
    const SceneData scene = cells.build();
    const Octree& tree = scene.tree;
    const auto number_in = [&](std::uint32_t slot) {
        return std::bit_cast<std::uint32_t>(scene.attributes.view()[slot]);
    };

    SECTION("all voxels, in order") {
        Numbered found;
        tree.for_each_voxel(
            [&](glm::ivec3 cell, std::uint32_t slot) { found.emplace_back(plain(cell), number_in(slot)); });
        CHECK(found == expected);
    }
    SECTION("each voxel, by descending") {
        for (const auto& [cell, number] : expected) {
            const glm::ivec3 place(cell[0], cell[1], cell[2]);
            Cursor node = tree.root();
            const auto bit = [&] { return child_bit((place - node.low()) / (node.width() / 4), 0); };
            while (!node.is_leaf()) node = node.child(bit());
            REQUIRE(plain(node.low()) == plain(place / 4 * 4));
            REQUIRE(number_in(node.slot(bit())) == number);
        }
    }
    SECTION("the voxels in a box") {
        const auto reach = [&] { return static_cast<int>(random() % 9) - 1; };  // Some boxes are empty.
        for (const auto& [centre, number] : expected) {
            const glm::ivec3 low{centre[0] - reach(), centre[1] - reach(), centre[2] - reach()};
            const glm::ivec3 high{centre[0] + reach(), centre[1] + reach(), centre[2] + reach()};
            Numbered inside = expected;
            for (int a = 0; a < 3; ++a) {
                std::erase_if(inside, [&](const auto& voxel) {
                    return voxel.first[a] < low[a] || voxel.first[a] >= high[a];
                });
            }
            Numbered found = voxels_in(tree.root(), low, high);
            for (auto& voxel : found) voxel.second = number_in(voxel.second);
            REQUIRE(found == inside);
        }
    }
    SECTION("the nodes of each width") {
        for (int width = kLeafWidth; width <= kMaxSide; width *= 4) {
            std::set<Cell> corners;
            for (const auto& [c, number] : expected)
                corners.insert(plain(glm::ivec3(c[0], c[1], c[2]) / width * width));
            std::vector<Cell> found;
            tree.root().for_each_node(width, [&](const Cursor& node) { found.push_back(plain(node.low())); });
            std::ranges::sort(found);
            REQUIRE(found == std::vector<Cell>(corners.begin(), corners.end()));
        }
    }
    SECTION("each inner node once, after its children") {
        InnerTable<std::size_t> voxels;
        voxels.extend(tree, [&](const Cursor& node, const auto& lower) {
            std::size_t sum = 0;
            node.for_each_child([&](const Cursor& child) {
                sum += child.is_leaf() ? count_bits(child.mask()) : lower[child];
            });
            return sum;
        });
        CHECK((tiers == 1 ? voxels.values().empty() : voxels[tree.root()] == expected.size()));
    }
}

TEST_CASE("a cursor reaches a shared node at each of its places") {
    // The root's two children have the same leaf, which holds the cells (0, 0, 0) and (1, 0, 0).
    const std::array<std::uint64_t, 4> masks{0b11, 0b1, 0b10000, 0b11};
    const std::array<std::uint32_t, 4> links{1, 3, 3, 7};
    const Cursor root(OctreeView{masks.data(), links.data(), {18, 5, 1}, 5, 3});
    const Numbered expected{{{0, 0, 0}, 7}, {{1, 0, 0}, 8}, {{16, 4, 0}, 7}, {{17, 4, 0}, 8}};
    CHECK(voxels_in(root, glm::ivec3(0), glm::ivec3(64)) == expected);
    CHECK(root.child(0).child(0).id() == root.child(1).child(4).id());
}

TEST_CASE("an empty tree has no voxels to visit") {
    const Octree tree;
    CHECK(voxels_in(tree.root(), glm::ivec3(-9), glm::ivec3(9)).empty());
    CHECK(tree.first_inner_node() == tree.node_count());
}
