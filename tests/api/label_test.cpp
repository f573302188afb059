#include <glm/geometric.hpp>

#include "tests/api/volumes.hpp"

using namespace voxstage;
using namespace voxstage::test;

namespace {

std::vector<Label> array_of(const Scene& scene) {
    LabelArray array(scene.size());
    scene.to_array(array.cells);
    return array.cells;
}

}  // namespace

TEST_CASE("labels survive arrays, .svo and .npy, with a palette and without") {
    const int kinds = GENERATE(3, 65'535);
    LabelArray array = LabelArray::random(kinds, {70, 9, 21}, kinds);
    const Scene scene = array.scene();
    int wrong = 0;
    array.for_each([&](glm::ivec3 cell, Label label) {
        wrong += scene.label_at(cell) != label || scene.at(cell).has_value() != (label != 0) ? 1 : 0;
    });
    CHECK(wrong == 0);
    const TempFolder folder;
    for (const char* name : {"a.svo", "a.npy"}) {
        scene.save(folder / name);
        CHECK((array_of(Scene::load(folder / name)) == array.cells));
    }
}

TEST_CASE("a mask has no labels, and an empty array no voxels") {
    const std::vector<Label> cells{0, 7, 9, 0};
    const Scene mask = Scene::from_array({.cells = cells, .size = {1, 1, 4}, .has_labels = false});
    CHECK_FALSE(mask.has_labels());
    CHECK(array_of(mask) == std::vector<Label>{1, 1});
    CHECK(LabelArray({3, 3, 3}).scene().voxel_count() == 0);
    CHECK(array_of(LabelArray({0, 3, 3}).scene()).empty());
    CHECK_THROWS_WITH(Scene::from_array({cells, {2, 2, 2}}), MENTIONS("2x2x2 cannot have 4 cells"));
    CHECK_THROWS_WITH(Scene::from_array({cells, {1, 1, 4}, glm::dmat4(0)}), MENTIONS("inverse"));
}

TEST_CASE("an affine takes an index to its cell's centre, whatever is empty around the voxels") {
    LabelArray array({5, 6, 7});
    array.cells[(2 * 6 + 3) * 7 + 4] = 9;
    const Scene scene = array.scene(kSkewedAffine);
    const glm::dvec4 centre = scene.source_from_cells() * glm::dvec4(0.5, 0.5, 0.5, 1);
    CHECK(glm::distance(centre, glm::dvec4(100 - 1.4 + 0.6, -20 + 0.2 + 3.3 - 1.6, 7 + 0.9 + 10, 1)) < 1e-12);
}

TEST_CASE("painting keeps labels, filling sets them and stamps bring theirs") {
    const int kinds = GENERATE(3, 65'535);
    LabelArray array = LabelArray::random(1, {30, 20, 20}, kinds);
    const Scene plain = Scene::from_voxels({}).fill(Box{glm::dvec3(0), glm::dvec3(1)}, {});
    const Scene edited = plain.stamp(array.scene(), {-29, -19, -19})
                             .paint(Sphere{glm::dvec3(10), 8}, {1, 2, 3})
                             .fill(Box{{1, 1, 1}, {9, 9, 9}}, {}, Space::cells, 300)
                             .fill(Box{{20, 1, 1}, {22, 9, 9}}, {});
    array.for_each([](glm::ivec3 cell, Label& label) {
        if (glm::clamp(cell, 1, 8) == cell) label = 300;
        if (glm::clamp(cell, {20, 1, 1}, {21, 8, 8}) == cell) label = 65'535;
    });
    CHECK((array_of(edited) == array.cells));
    CHECK(edited.label_at({20, 1, 1}) == 0);
    CHECK_FALSE(plain.paint(Sphere{glm::dvec3(0), 8}, {1, 2, 3}).has_labels());
    const TempFolder folder;
    edited.save(folder / "a.svo");
    CHECK((array_of(Scene::load(folder / "a.svo")) == array.cells));
}

TEST_CASE("a cell of a cloud has the mean colour and the commonest label of its points") {
    // More points than are gathered at once, and in an order in which no two in a row share a cell.
    std::vector<glm::dvec3> positions;
    std::vector<Rgba8> colours;
    std::vector<Label> labels;
    for (int round = 0; round < 5; ++round) {
        for (int i = 0; i < 60'000; ++i) {
            positions.emplace_back(5e6 + i % 300, i / 300, 0);
            colours.push_back(
                {static_cast<std::uint8_t>(10 * round), static_cast<std::uint8_t>(i % 256), 0, 255});
            labels.push_back(static_cast<Label>(round % 3 == 1 ? i : 60'000 + round));
        }
    }
    const Scene scene = Scene::from_points({positions, colours, labels}, {.voxel_size = 1});
    CHECK(scene.size() == glm::ivec3(300, 200, 1));
    int wrong = 0;
    for (int i = 0; i < 60'000; ++i) {
        const glm::ivec3 cell(i % 300, i / 300, 0);
        wrong += scene.label_at(cell) != i ||
                         scene.at(cell) != Attribute{20, static_cast<std::uint8_t>(i % 256), 0}
                     ? 1
                     : 0;
    }
    CHECK(wrong == 0);
    CHECK_THROWS_AS(Scene::from_points({positions, {}, std::span(labels).first(2)}), UsageError);
}
