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

/// Tells the Contents of any node.
class Survey {
public:
    Survey(const SceneData& scene, const InnerTable<Contents>& inner)
        : tree_(scene.tree.view()), attributes_(scene.attributes.view()), inner_(inner) {
        std::ranges::copy(scene.materials, materials_.begin());
    }

    Contents of(const Cursor& node) const {
        return node.is_leaf() ? from_children(node, inner_) : inner_[node];
    }

    Contents from_children(const Cursor& node, const InnerTable<Contents>& lower) const {
        Contents all{};
        for (std::uint32_t i = 0; node.is_leaf() && i < count_bits(node.mask()); ++i) {
            const std::uint8_t material = attributes_[node.first_slot() + i].material;
            const Contents voxel{material, true, materials_[material].kind == MaterialKind::glass, false};
            all = i == 0 ? voxel : joined(all, voxel);
        }
        if (!node.is_leaf()) {
            bool is_first = true;
            node.for_each_child([&](const Cursor& child) {
                const Contents its = child.is_leaf() ? from_children(child, lower) : lower[child];
                all = std::exchange(is_first, false) ? its : joined(all, its);
            });
        }
        all.is_full &= node.mask() == kAllChildren;
        return all;
    }

    float most_emission(const Cursor& node) const { return materials_[of(node).brightest].emission; }

    /// Whether it and the six nodes beside it are full, and no light passes between their voxels. This spares
    /// the inside of a large lamp the test of each voxel's faces.
    bool is_buried(const Cursor& node) const {
        Contents all = of(node);
        for (int face = 0; face < 6 && all.is_full; ++face) {
            glm::ivec3 low = node.low();
            low[face / 2] += face % 2 == 1 ? node.width() : -node.width();
            const std::optional<Cursor> beside = find_node(low, node.width());
            if (!beside) return false;
            all = joined(all, of(*beside));
        }
        return all.is_full && !(all.has_glass && all.is_mixed);
    }

private:
    Contents joined(Contents a, Contents b) const {
        const bool is_brighter = materials_[b.brightest].emission > materials_[a.brightest].emission;
        return {is_brighter ? b.brightest : a.brightest, a.is_full && b.is_full, a.has_glass || b.has_glass,
                a.is_mixed || b.is_mixed || a.brightest != b.brightest};
    }

    std::optional<Cursor> find_node(glm::ivec3 low, int width) const {
        Cursor node(tree_);
        const glm::ivec3 place = low - node.low();
        if (((place.x | place.y | place.z) >> tree_.depth) != 0) return std::nullopt;
        for (int shift = 2 * (tree_.tiers - 1); node.width() > width; shift -= 2) {
            if (!has_child(node.mask(), child_bit(place, shift))) return std::nullopt;
            node = node.child(child_bit(place, shift));
        }
        return node;
    }

    OctreeView tree_;
    AttributeView attributes_;
    const InnerTable<Contents>& inner_;
    std::array<Material, 256> materials_{};  // Other versions in the same arrays may have more than this one.
};

/// A leaf for each voxel that has at least that emission and can be seen. Nothing if there are too many.
std::optional<std::vector<LampNode>> find_lamps(const SceneData& scene, const Survey& survey,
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
    const auto may_add_lamps = [&](const Cursor& node) {
        return count <= kMostLamps && survey.most_emission(node) >= least_emission && !survey.is_buried(node);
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
    if (count > kMostLamps) return std::nullopt;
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

}  // namespace

std::vector<LampNode> LampFinder::build_tree(const SceneData& scene) {
    if (std::ranges::none_of(scene.materials, [](const Material& m) { return m.emission > 0; })) return {};
    if (std::exchange(materials_, scene.materials) != scene.materials) contents_ = {};
    const Survey survey(scene, contents_);
    contents_.extend(scene.tree, std::bind_front(&Survey::from_children, &survey));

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

}  // namespace voxstage
