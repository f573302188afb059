#include "svo/build/edit/edit.hpp"

#include <glm/vector_relational.hpp>

#include "svo/build/builder.hpp"
#include "svo/build/edit/shift.hpp"
#include "svo/tree/extent.hpp"
#include "svo/tree/transplant.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

int longest(glm::ivec3 size) {
    return std::max({size.x, size.y, size.z});
}

/// A scene while it is edited. Its roots are of kTopHeight, and its boxes are in the old scene's cells.
class Draft {
public:
    Draft(Store& store, const SceneData& scene)
        : store_(store), scene_(scene), origin_(scene.tree.box().low) {
        if (!scene.tree.box().empty()) box_ = {glm::ivec3(0), scene.tree.size()};
        for (const Root& root : scene.tree.roots()) {
            roots_.push_back(store.with_height(store.nodes()[root.id], scene.tree.tiers() - 1, kTopHeight));
            counts_.push_back(root.voxel_count);
        }
    }

    Node root() const { return roots_[scene_.tree.shown()]; }
    /// Where the old scene's cell 0 lies in the roots' cube.
    glm::ivec3 origin() const { return origin_; }

    /// Brings `cells` into the roots' cube.
    void make_room(const CellBox& cells) {
        if (longest(glm::max(glm::abs(cells.low), glm::abs(cells.high))) >= kMaxCoordinate)
            throw wrong_call("an edit cannot add voxels {} cells or more from the scene", kMaxCoordinate);
        if (cells.empty()) return;
        const CellBox needed = box_ | cells;
        require_within_limit(needed.size());
        const CellBox cube{-origin_, kMaxSide - origin_};
        if ((needed & cube) != needed) move_near_corner(needed);
    }

    void add_within(const CellBox& cells, SubtreeEdit::Result edit) {
        replace_root(edit);
        find_box(box_, box_ | cells);
    }

    void remove_within(const CellBox& cells, SubtreeEdit::Result edit) {
        replace_root(edit);
        // Only the faces that the edit reached can have moved.
        const CellBox unknown;
        find_box({glm::mix(box_.low, unknown.low, glm::lessThanEqual(cells.low, box_.low)),
                  glm::mix(box_.high, unknown.high, glm::greaterThanEqual(cells.high, box_.high))},
                 box_);
    }

    SceneData finish() {
        if (box_.empty()) {
            box_ = {glm::ivec3(0), glm::ivec3(0)};
            origin_ = glm::ivec3(0);
        }
        // Rays get less exact as the tree gets deeper, so it is never more than a level deeper than needed.
        if (depth_for_size(box_.high + origin_) > depth_for_size(box_.size()) + 1) move_near_corner(box_);

        const int height = height_for_size(box_.high + origin_);
        std::vector<Root> roots;
        roots.reserve(roots_.size());
        for (std::size_t i = 0; i < roots_.size(); ++i)
            roots.push_back(
                {store_.store_root(store_.with_height(roots_[i], kTopHeight, height), height), counts_[i]});

        SceneData edited = scene_;
        edited.tree = Octree(store_.nodes(), std::move(roots), box_ + origin_, scene_.tree.shown());
        edited.attributes = store_.attributes();
        edited.is_packed = false;
        edited.source_from_cells[3] = scene_.source_from_cells * glm::dvec4(box_.low, 1);
        for (SceneCamera& camera : edited.cameras) {
            camera.eye -= glm::dvec3(box_.low);
            camera.target -= glm::dvec3(box_.low);
        }
        return edited;
    }

private:
    void replace_root(SubtreeEdit::Result edit) {
        roots_[scene_.tree.shown()] = edit.node;
        counts_[scene_.tree.shown()] += edit.gain;
    }

    void find_box(const CellBox& least, const CellBox& most) {
        if (std::ranges::all_of(roots_, [](Node root) { return root.mask == 0; })) {
            box_ = {};
        } else {
            box_ = enclose(store_.nodes(), roots_, kTopHeight, least + origin_, most + origin_) + -origin_;
        }
    }

    /// Moves by a multiple of a large node's width, so that only the few nodes above those are made anew.
    void move_near_corner(const CellBox& cells) {
        const glm::ivec3 low = cells.low + origin_;
        int unit = 1;
        while (16 * unit <= longest(cells.size()) &&
               longest((low & (4 * unit - 1)) + cells.size()) <= kMaxSide)
            unit *= 4;
        const glm::ivec3 step = -(low & -unit);
        for (Node& root : roots_) root = shifted(store_, root, step);
        origin_ += step;
    }

    Store& store_;
    const SceneData& scene_;
    glm::ivec3 origin_;
    CellBox box_;
    std::vector<Node> roots_;
    std::vector<std::uint64_t> counts_;
};

/// The index of `material` among `materials`, to which it is added if it is new.
std::uint8_t merge_material(std::vector<Material>& materials, const Material& material) {
    const auto index = std::ranges::find(materials, material) - materials.begin();
    if (index == 256) throw failure("the two scenes have over 256 materials between them");
    if (index == std::ssize(materials)) materials.push_back(material);
    return static_cast<std::uint8_t>(index);
}

/// A ball's surface hardly shares. Erasing and painting store only as much of it as lies among voxels.
void require_room_for_surface(const Octree& tree, Stroke stroke, const Brush& brush, const CellBox& cells) {
    if (brush.is_box() || brush.cover(cells) != Cover::some) return;
    constexpr double kBytesPerSquaredSide = 12;
    const double share =
        stroke == Stroke::fill ? 1 : static_cast<double>(tree.voxel_count()) / tree.box().volume();
    require_memory(share * kBytesPerSquaredSide * std::pow(cells.volume(), 2.0 / 3), "a shape of that size");
}

}  // namespace

SceneData with_stroke(Store& store, const SceneData& scene, Stroke stroke, const Brush& brush,
                      Attribute attribute, Label label) {
    if (stroke != Stroke::erase && attribute.material >= scene.materials.size())
        throw wrong_call("there is no material {}: the scene has {}", attribute.material,
                         scene.materials.size());
    Draft draft(store, scene);
    const CellBox cells =
        stroke == Stroke::fill ? brush.bounds() : brush.bounds() & CellBox{glm::ivec3(0), scene.tree.size()};
    if (stroke == Stroke::fill) draft.make_room(cells);
    if (cells.empty()) return scene;
    require_room_for_surface(scene.tree, stroke, brush, cells);

    const SubtreeEdit::Result edit = SubtreeEdit(store).apply(stroke, brush, {attribute, label}, draft.root(),
                                                              kTopHeight, -draft.origin());
    if (edit.node == draft.root()) return scene;
    if (stroke == Stroke::erase) {
        draft.remove_within(cells, edit);
    } else {
        draft.add_within(cells, edit);
    }
    SceneData edited = draft.finish();
    edited.has_labels |= label != 0;
    return edited;
}

SceneData with_stamp(Store& store, const SceneData& scene, const SceneData& other, glm::ivec3 cell) {
    if (other.tree.voxel_count() == 0) return scene;
    SceneData merged = scene;
    merged.has_labels |= other.has_labels;
    Draft draft(store, merged);
    cell = glm::clamp(cell, -kMaxCoordinate, kMaxCoordinate);
    const CellBox cells{cell, cell + other.tree.size()};
    draft.make_room(cells);

    const int height = other.tree.tiers() - 1;
    std::array<std::optional<std::uint8_t>, 256> renamed{};
    const auto rename = [&](std::uint8_t material) {
        std::optional<std::uint8_t>& known = renamed[material];
        if (!known) known = merge_material(merged.materials, other.materials[material]);
        return *known;
    };
    const Node copy =
        Transplant(other.tree.nodes(), other.attributes, store, rename).copy(other.tree.view().root, height);
    const Node placed = shifted(store, store.with_height(copy, height, kTopHeight),
                                cell + draft.origin() - other.tree.box().low);
    draft.add_within(cells, SubtreeEdit(store).overlay(draft.root(), placed, kTopHeight));
    return draft.finish();
}

}  // namespace voxstage
