#include "svo/scene/glow_survey.hpp"

namespace voxstage {

GlowSurvey::GlowSurvey(const SceneData& scene, InnerTable<Glow>& table)
    : tree_(scene.tree.view()), attributes_(scene.attributes.view()), table_(table) {
    std::ranges::copy(scene.materials, materials_.begin());
    table.extend(scene.tree, [&](const Cursor& node, const InnerTable<Glow>& lower) {
        std::optional<Glow> all;
        node.for_each_child(
            [&](const Cursor& child) { all = all ? joined(*all, of(child, lower)) : of(child, lower); });
        Glow glow = all.value_or(Glow{});
        glow.is_full &= node.mask() == kAllChildren;
        return glow;
    });
}

Glow GlowSurvey::of(const Cursor& node, const InnerTable<Glow>& table) const {
    if (node.mask() == 0) return {};
    return node.is_leaf() ? of_leaf(node) : table[node];
}

Glow GlowSurvey::of_leaf(const Cursor& leaf) const {
    const auto of_material = [&](std::uint8_t material) {
        return Glow{material, leaf.mask() == kAllChildren, materials_[material].kind == MaterialKind::glass,
                    false};
    };
    const std::uint32_t first = leaf.first_slot();
    const std::uint32_t end = first + count_bits(leaf.mask());
    Glow all = of_material(attributes_[first].material);
    for (std::uint32_t slot = first + 1; slot < end; ++slot) {
        const std::uint8_t material = attributes_[slot].material;
        if (material != all.brightest) all = joined(all, of_material(material));
    }
    return all;
}

Glow GlowSurvey::joined(Glow a, Glow b) const {
    const bool is_brighter = materials_[b.brightest].emission > materials_[a.brightest].emission;
    return {is_brighter ? b.brightest : a.brightest, a.is_full && b.is_full, a.has_glass || b.has_glass,
            a.is_mixed || b.is_mixed || a.brightest != b.brightest};
}

GlowSurvey::Place GlowSurvey::beside(const Cursor& node, int face) const {
    glm::ivec3 place = node.low() + tree_.origin;
    place[face / 2] += face % 2 == 1 ? node.width() : -node.width();
    if (((place.x | place.y | place.z) >> tree_.depth) != 0) return std::nullopt;
    Cursor found(tree_);
    for (int shift = 2 * (tree_.tiers - 1); found.width() > node.width(); shift -= 2) {
        if (!has_child(found.mask(), child_bit(place, shift))) return std::nullopt;
        found = found.child(child_bit(place, shift));
    }
    return found;
}

bool GlowSurvey::is_buried(const Cursor& node) const {
    Glow all = of(node, table_);
    for (int face = 0; face < 6 && all.is_full; ++face) {
        const Place other = beside(node, face);
        if (!other) return false;
        all = joined(all, of(*other, table_));
    }
    return all.is_full && !(all.has_glass && all.is_mixed);
}

bool GlowSurvey::has_lamps_of(const GlowSurvey& other) const {
    int looks_left = 1 << 16;  // A larger change takes about as long as the search that this would spare.
    return other.tree_.origin == tree_.origin && other.tree_.tiers == tree_.tiers &&
           !differs_near_glow(other, Cursor(other.tree_), Cursor(tree_), looks_left);
}

/// A change beside a lamp counts too, since it may open or close one of its faces.
bool GlowSurvey::differs_near_glow(const GlowSurvey& other, const Place& before, const Place& now,
                                   int& looks_left) const {
    if (before && now && before->shares_children_with(*now)) return false;
    const Place& either = now ? now : before;
    if (!either) return false;
    if (--looks_left < 0) return true;
    const auto glows = [&](const Place& node) { return node && most_emission(*node) > 0; };
    bool is_near_glow = glows(now) || (before && other.most_emission(*before) > 0);
    for (int face = 0; face < 6 && !is_near_glow; ++face) is_near_glow = glows(beside(*either, face));
    if (!is_near_glow || either->is_leaf()) return is_near_glow;

    for (std::uint32_t bit = 0; bit < 64; ++bit) {
        const auto child = [&](const Place& node) {
            return node && has_child(node->mask(), bit) ? Place(node->child(bit)) : Place();
        };
        if (differs_near_glow(other, child(before), child(now), looks_left)) return true;
    }
    return false;
}

}  // namespace voxstage
