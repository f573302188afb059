#include "svo/build/edit/edit.hpp"
#include "svo/scene/lamp_tree.hpp"
#include "tests/support/test.hpp"

using namespace voxstage;

TEST_CASE("the search for lamps ends where sharing puts hidden ones at billions of places") {
    SceneData scene;
    scene.materials.push_back({.emission = 1});
    Store store;
    std::array<Attribute, 64> voxels{};
    voxels[child_bit({1, 1, 1}, 0)].material = 1;
    Node node = store.leaf(kAllChildren >> 1, voxels.data());
    for (int height = 1; height <= kTopHeight; ++height) {
        Children children;
        for (std::uint32_t bit = 0; bit < 64; ++bit) children.add(bit, node);
        node = store.parent(children, height);
    }
    const Root root{store.store_root(node, kTopHeight), std::uint64_t{63} << 42};
    scene.tree = Octree(store.nodes(), {root}, {glm::ivec3(0), glm::ivec3(kMaxSide)});
    scene.attributes = store.attributes();
    CHECK(LampFinder().find(scene)->empty());
}

TEST_CASE("lamps follow edits, and are found again only when one has changed") {
    SceneData scene;
    scene.materials.push_back({.emission = 1});
    Store store(scene.tree.nodes(), scene.attributes);
    LampFinder finder;
    const auto after = [&](Stroke stroke, const Box& box, std::uint8_t material = 0) {
        scene = with_stroke(store, scene, stroke, {box, glm::dmat4(1)}, {.material = material});
        return finder.find(scene);
    };
    CHECK(after(Stroke::fill, {{0, 0, 0}, {4000, 4000, 4000}})->empty());
    CHECK(after(Stroke::paint, {{1024, 1024, 1024}, {3000, 3000, 3000}}, 1)->empty());

    const SceneData buried = scene;

    // This cell is in another node than the lamp that it uncovers, at all but the top tier.
    const auto one = after(Stroke::erase, {{1023, 2000, 2000}, {1024, 2001, 2001}});
    REQUIRE(one->size() == 1);
    CHECK(one->front().low == glm::vec3(1024, 2000, 2000));
    CHECK(after(Stroke::erase, {{500, 2000, 2000}, {1000, 2100, 2100}}) == one);

    CHECK(finder.find(buried)->empty());

    CHECK(after(Stroke::fill, {{-7, 0, 0}, {0, 1, 1}})->at(0).low == glm::vec3(1031, 2000, 2000));
    CHECK(after(Stroke::paint, {{1031, 2000, 2000}, {1032, 2001, 2001}})->empty());
}
