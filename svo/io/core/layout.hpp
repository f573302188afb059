#pragma once

#include <array>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "svo/build/builder.hpp"
#include "svo/tree/cell_box.hpp"

namespace voxstage {

/// Something that a file draws. Parts of one shape hold the same voxels, each in its own box.
struct FilePart {
    static constexpr std::uint32_t kSolid = UINT32_MAX;  // The shape that fills its box with `colour`.

    CellBox box;
    std::uint32_t shape = kSolid;
    Attribute colour{};

    bool is_solid() const { return shape == kSolid; }
    bool operator==(const FilePart&) const = default;
};

/// What a part has in one region.
struct PartSurvey {
    FilePart part;      // The part itself or, if that says as much there, a solid or an empty box.
    double voxels = 0;  // That drawing the part itself goes through.
};

/// Sorts a file's parts into the cubes of the tree, from the root down. A cube's *recipe* is the parts that
/// reach it, in order and relative to its corner. Cubes of one recipe are laid out once and drawn once, in
/// whichever frame they lie, so solids, instances and whatever stands still cost only what differs among
/// them.
///
/// All the work is known before a voxel is drawn, and a file that asks for too much is refused then.
class Layout {
public:
    /// These get boxes in the scene's cells, and no solids. `Draw` is called on any thread.
    using Survey = std::function<PartSurvey(const FilePart& part, const CellBox& region)>;
    using Draw = std::function<void(const FilePart& part, Region& region)>;

    /// All parts lie in [0, size). The limits are raised for `stored_parts`, which a file pays for with its
    /// length. Without a survey, only solids count as work.
    Layout(glm::ivec3 size, std::size_t stored_parts, Survey survey);

    /// Adds `count` equal frames. Later parts cover earlier ones.
    void add_frames(std::vector<FilePart> parts, std::size_t count);

    SceneData build(const Draw& draw, Progress& progress) const;

private:
    using Recipe = std::vector<FilePart>;
    struct RecipeHash {
        std::size_t operator()(const Recipe& recipe) const { return hash_items<FilePart>(recipe); }
    };

    /// A cube is known by its place among the distinct ones of its height.
    static constexpr std::uint32_t kEmpty = UINT32_MAX;
    using ChildList = std::vector<std::pair<std::uint32_t, std::uint32_t>>;  // Their bits and places.

    std::uint32_t add_cube(Recipe recipe, glm::ivec3 low, int height);
    double simplify(Recipe& recipe, glm::ivec3 low, int height) const;
    ChildList add_children(const Recipe& recipe, glm::ivec3 low, int height);
    void count_sorting(std::size_t steps, std::size_t bytes);
    void count_drawing(const Recipe& recipe, double voxels);

    int height_;
    Survey survey_;
    std::array<std::unordered_map<Recipe, std::uint32_t, RecipeHash>, kMaxTiers> places_;  // By height.
    std::array<std::vector<ChildList>, kMaxTiers> children_;  // Of the cubes above the regions.
    std::vector<glm::ivec3> regions_;                         // Where each distinct region was first met.
    std::vector<const Recipe*> region_recipes_;
    std::vector<std::uint32_t> frames_;

    std::size_t stored_parts_;
    std::size_t steps_ = 0;
    std::size_t bytes_ = 0;
    double voxels_ = 0;
};

}  // namespace voxstage
