#include "svo/scene/repack.hpp"

#include "svo/tree/transplant.hpp"
#include "svo/util/error.hpp"

namespace voxstage {

void repack(const Store& store, std::span<SceneData> scenes) {
    Store fresh;
    std::vector<std::uint32_t> ids;
    {
        Transplant transplant(store.nodes(), store.attributes(), fresh);
        for (const SceneData& scene : scenes) {
            const int height = scene.tree.tiers() - 1;
            for (const Root& root : scene.tree.roots())
                ids.push_back(fresh.store_root(transplant.copy(root.id, height), height));
        }
    }
    const auto [nodes, attributes] = std::move(fresh).pack(ids, kTopHeight);
    auto id = ids.begin();
    for (SceneData& scene : scenes) {
        std::vector<Root> roots;
        for (const Root& root : scene.tree.roots()) roots.push_back({*id++, root.voxel_count});
        scene.tree = Octree(nodes, std::move(roots), scene.tree.box(), scene.tree.shown());
        scene.attributes = attributes;
        scene.is_packed = scenes.size() == 1;
    }
}

SceneData packed(SceneData scene) {
    if (!scene.is_packed) repack({scene.tree.nodes(), scene.attributes}, {&scene, 1});
    return scene;
}

SceneData showing_frame(SceneData scene, int number) {
    const auto count = std::ssize(scene.tree.roots());
    if (number < 0 || number >= count)
        throw wrong_call("there is no scene frame {}: the scene has {}, counted from 0", number, count);
    scene.tree = scene.tree.showing(number);
    return scene;
}

SceneData still_of(SceneData scene) {
    const Octree& tree = scene.tree;
    scene.is_packed = scene.is_packed && tree.roots().size() == 1;
    scene.tree = Octree(tree.nodes(), {tree.roots()[tree.shown()]}, tree.box());
    return packed(std::move(scene));
}

}  // namespace voxstage
