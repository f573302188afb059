#include "svo/scene/lamp_tree.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <set>

#include <glm/common.hpp>

#include "svo/scene/palette.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMostLamps = std::size_t{1} << 21;
/// Of nodes and voxels. A few shared nodes can put hidden lamps at more places than any search could reach.
constexpr std::size_t kMostLooks = 16 * kMostLamps;

/// The faces of a glowing voxel that light gets out of: those that touch air, or glass of another material.
std::uint32_t open_faces(const SceneData& scene, const OctreeView& tree, glm::ivec3 cell, Attribute lamp) {
    std::uint32_t faces = 0;
    for (int face = 0; face < 6; ++face) {
        glm::ivec3 beside = cell;
        beside[face / 2] += face % 2 == 1 ? 1 : -1;
        if (const std::uint32_t slot = find_voxel(tree, beside); slot != kNoVoxel) {
            const std::uint8_t material = scene.attributes.view()[slot].material;
            if (scene.materials[material].kind != MaterialKind::glass || material == lamp.material) continue;
        }
        faces |= face_bit(face / 2, face % 2 == 1);
    }
    return faces;
}

/// A leaf for each voxel that has at least that emission and can be seen. Nothing if there are too many.
std::optional<std::vector<LampNode>> find_lamps(const SceneData& scene, const GlowSurvey& survey,
                                                float least_emission) {
    const OctreeView tree = scene.tree.view();
    const AttributeView attributes = scene.attributes.view();
    const Palette palette{srgb_table().data(), scene.materials.data()};
    const Cursor root(tree);
    std::vector<Cursor> parts;
    root.for_each_node(root.width() / 16, [&](const Cursor& node) { parts.push_back(node); });

    const auto glows = [&](std::uint32_t slot) {
        return palette.material(attributes[slot]).emission >= least_emission;
    };
    std::atomic<std::size_t> count = 0;
    std::atomic<std::size_t> looks = 0;
    const auto is_too_much = [&] { return count > kMostLamps || looks > kMostLooks; };
    const auto may_add_lamps = [&](const Cursor& node) {
        if (is_too_much() || survey.most_emission(node) < least_emission || survey.is_buried(node))
            return false;
        looks += count_bits(node.mask());
        return true;
    };
    std::vector<std::vector<LampNode>> found(parts.size());
    parallel_for(parts.size(), [&](std::size_t i) {
        parts[i].search(may_add_lamps, [&](glm::ivec3 cell, std::uint32_t slot) {
            if (!glows(slot)) return;
            const std::uint32_t faces = open_faces(scene, tree, cell, attributes[slot]);
            const float power = luminance(palette.emission(attributes[slot]));
            if (faces == 0 || power <= 0) return;
            found[i].push_back({cell, power, cell + 1, 0, faces & 63});
            ++count;
        });
    });
    if (is_too_much()) return std::nullopt;
    std::vector<LampNode> lamps;
    for (const auto& part : found) lamps.insert(lamps.end(), part.begin(), part.end());
    return lamps;
}

/// Makes `nodes[index]` the tree over `lamps`, halving their box along its longest side.
void split_lamps(std::span<LampNode> lamps, std::size_t index, std::vector<LampNode>& nodes) {
    LampNode node = lamps.front();
    for (const LampNode& lamp : lamps.subspan(1)) {
        node.low = glm::min(node.low, lamp.low);
        node.high = glm::max(node.high, lamp.high);
        node.power += lamp.power;
        node.faces |= lamp.faces;
    }
    if (lamps.size() > 1) {
        const glm::vec3 size = node.high - node.low;
        const int axis = size.x == peak(size) ? 0 : (size.y == peak(size) ? 1 : 2);
        const float middle = node.low[axis] + size[axis] / 2;
        const auto second = std::partition(lamps.begin(), lamps.end(),
                                           [&](const LampNode& lamp) { return lamp.high[axis] <= middle; });
        const std::size_t first_child = nodes.size();
        node.first_child = first_child & 0x3FF'FFFF;
        nodes.resize(first_child + 2);
        split_lamps({lamps.begin(), second}, first_child, nodes);
        split_lamps({second, lamps.end()}, first_child + 1, nodes);
    }
    nodes[index] = node;
}

LampTree build_lamp_tree(const SceneData& scene, const GlowSurvey& survey) {
    std::set<float> emissions;
    for (const Material& material : scene.materials) emissions.insert(material.emission);
    float too_many = 0;  // The last emission tried. Each try more than doubles it, so there are few.
    for (const float least : emissions) {
        if (least <= 2 * too_many) continue;
        std::optional<std::vector<LampNode>> lamps = find_lamps(scene, survey, least);
        too_many = least;
        if (!lamps) continue;
        if (lamps->empty()) break;
        std::vector<LampNode> nodes(1);
        nodes.reserve(2 * lamps->size());
        split_lamps(*lamps, 0, nodes);
        return nodes;
    }
    return {};
}

}  // namespace

std::shared_ptr<const LampTree> LampFinder::find(const SceneData& scene) {
    if (std::ranges::none_of(scene.materials, [](const Material& m) { return m.emission > 0; }))
        return std::make_shared<const LampTree>();
    if (scene.materials != last_scene_.materials) *this = {};
    const SceneData last_scene = std::exchange(last_scene_, scene);
    std::shared_ptr<const LampTree> tree = std::move(last_tree_);  // So that a failure leaves no stale one.
    const GlowSurvey survey(scene, glow_);
    if (tree == nullptr || !survey.has_lamps_of({last_scene, glow_}))
        tree = std::make_shared<const LampTree>(build_lamp_tree(scene, survey));
    return last_tree_ = tree;
}

}  // namespace voxstage
