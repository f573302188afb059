#pragma once

#include <functional>
#include <span>
#include <vector>

#include "svo/build/region.hpp"
#include "svo/scene/scene_data.hpp"
#include "svo/tree/store.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Draws what the region holds. `index` is the region's place in the list that the builder was given.
using FillRegion = std::function<void(std::size_t index, Region& region)>;

/// A cube that is full of one attribute, and is never drawn. Its width is kRegionSide times a power of four,
/// and `low` is a multiple of that.
struct SolidCube {
    glm::ivec3 low;
    int width;
    Attribute attribute;
};

/// The voxels of one frame, in the cells [0, kMaxSide). A region is given as cell / kRegionSide. The two
/// lists may be in any order, and no cell may be in two entries.
struct Drawing {
    std::span<const glm::ivec3> regions;
    FillRegion fill;
    std::span<const SolidCube> solids{};
};

/// Builds a scene on all threads. Each shares within a small piece, and the pieces are merged in order as
/// they come. So the unshared tree never exists, memory peaks at about twice the finished scene, and the
/// result does not depend on the threads.
class SceneBuilder {
public:
    /// A subtree that is at least as large as a region.
    struct Part {
        std::uint32_t key;  // The region_key() of its lowest region.
        int height;
        Node node;
    };

    struct Piece {
        Store store;
        std::vector<Part> parts;
    };

    explicit SceneBuilder(Progress& progress) : progress_(progress) {}

    void add_frame(const Drawing& drawing);

    /// For a source that is a tree already. `make(number, piece)` is called on any thread.
    void add_frame(std::size_t piece_count, const std::function<void(std::size_t, Piece&)>& make);

    /// For a source that joins the nodes itself, in store(). It gets those of the regions, in their order.
    std::vector<Node> draw(std::span<const glm::ivec3> regions, const FillRegion& fill);
    Store& store() { return store_; }
    void add_frame(Node root, int height) { roots_.push_back(store_.with_height(root, height, kTopHeight)); }

    /// The tight box of all frames becomes the scene's, and `source_from_cells` records where it was. The
    /// caller sets the materials.
    SceneData finish() &&;

private:
    std::vector<Part> merge_pieces(std::size_t count, const std::function<void(std::size_t, Piece&)>& make);
    void add_root(std::vector<Part> parts);
    Node join(std::span<const Part> parts, int height);

    Progress& progress_;
    Store store_;
    std::vector<Node> roots_;  // Of kTopHeight.
};

/// Builds a still scene. If the voxels do not reach the origin, a second pass moves them there, so that the
/// tree is as shallow as can be; but not if that would expand solids.
SceneData build_scene(const Drawing& drawing, Progress& progress);

inline SceneData build_scene(std::span<const glm::ivec3> regions, const FillRegion& fill,
                             Progress& progress) {
    return build_scene({regions, fill}, progress);
}

/// Builds a scene from voxels anywhere in space, moving their tight box to the origin and recording that move
/// in `source_from_cells`. Of voxels that share a cell, the last wins. The caller sets the materials.
SceneData build_scene(std::span<const Voxel> voxels, Progress& progress);

/// A still scene with a tight box, with its nodes aligned to its cells. It takes time for each voxel.
SceneData realigned(SceneData scene, Progress& progress);

/// Every region that the cells [0, size) reach.
std::vector<glm::ivec3> regions_in_box(glm::ivec3 size);

/// Throws Error if a box of that many cells is wider than a scene can be.
void require_within_limit(glm::dvec3 size);

}  // namespace voxstage
