#include "svo/render/light/lamps.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "svo/scene/palette.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMostGlowingVoxels = std::size_t{1} << 21;

/// Lists a leaf for each voxel that has at least some emission and can be seen.
class LampFinder {
public:
    LampFinder(const SceneData& scene, float least_emission)
        : scene_(scene),
          tree_(scene.tree.view()),
          attributes_(scene.attributes.view()),
          palette_{srgb_table().data(), scene.materials.data()},
          least_emission_(least_emission) {}

    /// Nothing if there are too many.
    std::optional<std::vector<LampNode>> find() {
        const int tier = std::min(2, tree_.tiers - 1);
        std::vector<std::pair<glm::ivec3, std::uint32_t>> roots;
        scene_.tree.for_each_node(
            tier, [&](glm::ivec3 corner, std::uint32_t node) { roots.emplace_back(corner, node); });
        std::vector<std::vector<LampNode>> found(roots.size());
        parallel_for(roots.size(), [&](std::size_t i) {
            search(roots[i].second, roots[i].first, 2 * (tree_.tiers - 1 - tier), found[i]);
        });
        if (glowing_ > kMostGlowingVoxels) return std::nullopt;
        std::vector<LampNode> lamps;
        for (const auto& part : found) lamps.insert(lamps.end(), part.begin(), part.end());
        return lamps;
    }

private:
    void search(std::uint32_t node, glm::ivec3 corner, int shift, std::vector<LampNode>& lamps) {
        if (glowing_.load(std::memory_order_relaxed) > kMostGlowingVoxels) return;
        std::uint32_t child = tree_.links[node];
        for (std::uint64_t rest = tree_.masks[node]; rest != 0; rest &= rest - 1, ++child) {
            if (shift == 0 && palette_.material(attributes_[child]).emission < least_emission_) continue;
            const glm::ivec3 cell = corner + (child_offset(std::countr_zero(rest)) << shift);
            if (shift == 0) {
                add(cell, attributes_[child], lamps);
            } else {
                search(child, cell, shift - 2, lamps);
            }
        }
    }

    void add(glm::ivec3 cell, Attribute attribute, std::vector<LampNode>& lamps) {
        ++glowing_;
        std::uint32_t faces = 0;
        for (int face = 0; face < 6; ++face) {
            glm::ivec3 beside = cell;
            beside[face / 2] += face % 2 == 1 ? 1 : -1;
            if (shines_into(beside, attribute)) faces |= face_bit(face / 2, face % 2 == 1);
        }
        const float power = luminance(palette_.emission(attribute));
        if (faces != 0 && power > 0) lamps.push_back({cell, power, cell + 1, 0, faces & 63});
    }

    bool shines_into(glm::ivec3 cell, Attribute lamp) const {
        const std::uint32_t voxel = find_voxel(tree_, cell);
        return voxel == kNoVoxel ||
               (palette_.is_glass(attributes_[voxel]) && attributes_[voxel].material != lamp.material);
    }

    const SceneData& scene_;
    OctreeView tree_;
    AttributeView attributes_;
    Palette palette_;
    float least_emission_;
    std::atomic<std::size_t> glowing_ = 0;
};

/// Makes `nodes[index]` the tree over `lamps`, halving their box along its longest side.
void build(std::span<LampNode> lamps, std::size_t index, std::vector<LampNode>& nodes) {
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
        build({lamps.begin(), second}, first_child, nodes);
        build({second, lamps.end()}, first_child + 1, nodes);
    }
    nodes[index] = node;
}

}  // namespace

std::vector<LampNode> build_lamp_tree(const SceneData& scene) {
    std::vector<float> emissions;
    emissions.reserve(scene.materials.size());
    for (const Material& material : scene.materials) emissions.push_back(material.emission);
    std::sort(emissions.begin(), emissions.end());
    float too_many = 0;
    for (const float least : emissions) {
        if (least <= 2 * too_many) continue;
        std::optional<std::vector<LampNode>> lamps = LampFinder(scene, least).find();
        too_many = least;
        if (!lamps) continue;
        if (lamps->empty()) break;
        std::vector<LampNode> nodes(1);
        nodes.reserve(2 * lamps->size());
        build(*lamps, 0, nodes);
        return nodes;
    }
    return {};
}

}  // namespace voxstage
