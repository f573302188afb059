#include "svo/scene/lamp_tree.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <set>

#include <glm/common.hpp>

#include "svo/scene/palette.hpp"
#include "svo/tree/memo.hpp"
#include "svo/util/parallel.hpp"

namespace voxstage {
namespace {

constexpr std::size_t kMostLamps = std::size_t{1} << 21;
/// Of nodes and voxels. A few shared nodes can put hidden lamps at more places than any search could reach.
constexpr std::size_t kMostLooks = 16 * kMostLamps;

/// Glowing voxels that fill a box.
struct GlowingBox {
    CellBox cells;
    float power;  // Their mean luminance, times the area of the box's largest face.
    std::uint8_t material;
};

/// Finds the lamps under some nodes. In a scene of blocks a lamp may be a whole block or leaf, since a lake
/// of lava has too many voxels to list.
class LampSearch {
public:
    LampSearch(const SceneData& scene, float least_emission)
        : tree_(scene.tree.view()),
          attributes_(scene.attributes.view()),
          palette_{srgb_table().data(), scene.materials.data()},
          least_emission_(least_emission) {}

    bool glows(std::uint32_t slot) const {
        return palette_.material(attributes_[slot]).emission >= least_emission_;
    }

    GlowingBox box_of(glm::ivec3 cell, std::uint32_t slot) const {
        return {
            {cell, cell + 1}, luminance(palette_.emission(attributes_[slot])), attributes_[slot].material};
    }

    /// Nothing unless the node's glowing voxels fill one.
    std::optional<GlowingBox> box_in(const Cursor& node) {
        std::optional<GlowingBox> box =
            boxes_.get({node.mask(), node.first_slot(), std::uint64_t(node.width())}, [&] {
                GlowingBox all{{}, 0, 0};
                float count = 0;
                node.search([](const Cursor&) { return true; },
                            [&](glm::ivec3 cell, std::uint32_t slot) {
                                if (!glows(slot)) return;
                                const GlowingBox one = box_of(cell - node.low(), slot);
                                all = {all.cells | one.cells, all.power + one.power, one.material};
                                ++count;
                            });
                all.power /= -peak(-all.cells.size());
                return count > 0 && count == all.cells.volume() ? std::optional(all) : std::nullopt;
            });
        if (box) box->cells = box->cells + node.low();
        return box;
    }

    /// The faces that light gets out of: those that touch air, or glass of another material. A large face is
    /// judged by two corners. To miss an opening only leaves that light to the bounce rays.
    std::uint32_t open_faces(const GlowingBox& box) const {
        std::uint32_t faces = 0;
        for (int face = 0; face < 6; ++face) {
            const auto is_open_at = [&](glm::ivec3 cell) {
                cell[face / 2] = face % 2 == 1 ? box.cells.high[face / 2] : box.cells.low[face / 2] - 1;
                const std::uint32_t slot = find_voxel(tree_, cell);
                return slot == kNoVoxel ||
                       (palette_.is_glass(attributes_[slot]) && attributes_[slot].material != box.material);
            };
            if (is_open_at(box.cells.low) || (box.cells.volume() > 1 && is_open_at(box.cells.high - 1)))
                faces |= face_bit(face / 2, face % 2 == 1);
        }
        return faces;
    }

private:
    OctreeView tree_;
    AttributeView attributes_;
    Palette palette_;
    float least_emission_;
    Memo<3, std::optional<GlowingBox>> boxes_;
};

/// A leaf for each lamp that has at least that emission and can be seen. Nothing if there are too many.
std::optional<std::vector<LampNode>> find_lamps(const SceneData& scene, const GlowSurvey& survey,
                                                float least_emission) {
    const Cursor root = scene.tree.root();
    const int widest_lamp = scene.blocks ? scene.blocks->cells : 1;
    std::vector<Cursor> parts;
    root.for_each_node(std::max(root.width() / 16, widest_lamp),
                       [&](const Cursor& node) { parts.push_back(node); });

    std::atomic<std::size_t> count = 0;
    std::atomic<std::size_t> looks = 0;
    const auto is_too_much = [&] { return count > kMostLamps || looks > kMostLooks; };
    std::vector<std::vector<LampNode>> found(parts.size());
    parallel_for(parts.size(), [&](std::size_t i) {
        LampSearch search(scene, least_emission);
        const auto add = [&](const GlowingBox& box) {
            const std::uint32_t faces = search.open_faces(box);
            if (faces == 0 || box.power <= 0) return;
            found[i].push_back({box.cells.low, box.power, box.cells.high, faces});
            ++count;
        };
        const auto enters = [&](const Cursor& node) {
            if (is_too_much() || survey.most_emission(node) < least_emission || survey.is_buried(node))
                return false;
            const std::optional<GlowingBox> box =
                node.width() <= widest_lamp ? search.box_in(node) : std::nullopt;
            looks += box ? 1 : count_bits(node.mask());
            if (box) add(*box);
            return !box;
        };
        parts[i].search(enters, [&](glm::ivec3 cell, std::uint32_t slot) {
            if (search.glows(slot)) add(search.box_of(cell, slot));
        });
    });
    if (is_too_much()) return std::nullopt;
    std::vector<LampNode> lamps;
    for (const auto& part : found) lamps.insert(lamps.end(), part.begin(), part.end());
    return lamps;
}

struct Cut {
    int axis;
    float place;
};

/// Halves the box along its longest side. Lamps that are wider than a voxel need a cut between nodes instead.
Cut cut_of(const LampNode& node, const SceneData& scene) {
    const glm::vec3 size = node.high - node.low;
    const auto largest = [](glm::vec3 v) { return v.x == peak(v) ? 0 : (v.y == peak(v) ? 1 : 2); };
    if (!scene.blocks) return {largest(size), (node.low + size / 2.0F)[largest(size)]};
    const glm::ivec3 origin = scene.tree.box().low;
    const glm::ivec3 last = glm::ivec3(node.high) - 1 + origin;
    const glm::ivec3 differing = (glm::ivec3(node.low) + origin) ^ last;
    const int axis = largest(differing);
    const int widest_node = static_cast<int>(std::bit_floor(static_cast<unsigned>(differing[axis])));
    return {axis, static_cast<float>((last[axis] & -widest_node) - origin[axis])};
}

/// Makes `nodes[index]` the tree over `lamps`.
void split_lamps(const SceneData& scene, std::span<LampNode> lamps, std::size_t index,
                 std::vector<LampNode>& nodes) {
    LampNode node = lamps.front();
    for (const LampNode& lamp : lamps.subspan(1)) {
        node.low = glm::min(node.low, lamp.low);
        node.high = glm::max(node.high, lamp.high);
        node.power += lamp.power;
        node.link |= lamp.faces();
    }
    if (lamps.size() > 1) {
        const Cut cut = cut_of(node, scene);
        const auto second = std::partition(lamps.begin(), lamps.end(), [&](const LampNode& lamp) {
            return lamp.high[cut.axis] <= cut.place;
        });
        const std::size_t first_child = nodes.size();
        node.link |= static_cast<std::uint32_t>(first_child) << 6;
        nodes.resize(first_child + 2);
        split_lamps(scene, {lamps.begin(), second}, first_child, nodes);
        split_lamps(scene, {second, lamps.end()}, first_child + 1, nodes);
    }
    nodes[index] = node;
}

LampTree build_lamp_tree(const SceneData& scene, const GlowSurvey& survey) {
    std::set<float> emissions;
    for (const Material& material : scene.materials) emissions.insert(material.emission);
    // The last emission tried. Each try more than doubles it, so there are few. A world's faint lichen is
    // most of its glowing voxels, and is never tried.
    float too_many = scene.blocks ? 0.5F : 0;
    for (const float least : emissions) {
        if (least <= 2 * too_many) continue;
        std::optional<std::vector<LampNode>> lamps = find_lamps(scene, survey, least);
        too_many = least;
        if (!lamps) continue;
        if (lamps->empty()) break;
        std::vector<LampNode> nodes(1);
        nodes.reserve(2 * lamps->size());
        split_lamps(scene, *lamps, 0, nodes);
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
