#pragma once

#include <optional>

#include "svo/scene/scene_data.hpp"
#include "svo/tree/inner_table.hpp"

namespace voxstage {

/// What the search for lamps needs to know of a subtree to pass it by.
struct Glow {
    std::uint8_t brightest;  // Of its materials.
    bool is_full;
    bool has_glass;
    bool is_mixed;  // It has several materials.
};

/// Answers for whole nodes, so that the search for lamps follows the lamps and not the voxels.
class GlowSurvey {
public:
    /// Extends `table`, which must be empty or for the same arrays and materials, and outlive the survey.
    GlowSurvey(const SceneData& scene, InnerTable<Glow>& table);

    float most_emission(const Cursor& node) const { return materials_[of(node, table_).brightest].emission; }

    /// Whether it and the six nodes beside it are full, and no light passes between their voxels.
    bool is_buried(const Cursor& node) const;

    /// Whether another scene in the same arrays differs from this one a little, and away from all that glows.
    bool has_lamps_of(const GlowSurvey& other) const;

private:
    using Place = std::optional<Cursor>;  // Empty where there are no voxels.

    Glow of(const Cursor& node, const InnerTable<Glow>& table) const;
    Glow of_leaf(const Cursor& leaf) const;
    Glow joined(Glow a, Glow b) const;
    Place beside(const Cursor& node, int face) const;
    bool differs_near_glow(const GlowSurvey& other, const Place& before, const Place& now,
                           int& looks_left) const;

    OctreeView tree_;
    AttributeView attributes_;
    const InnerTable<Glow>& table_;
    std::array<Material, 256> materials_{};  // Other versions in the same arrays may have more than this one.
};

}  // namespace voxstage
