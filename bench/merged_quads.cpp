#include "bench/merged_quads.hpp"

#include <algorithm>
#include <cstddef>
#include <vector>

#include <glm/vec2.hpp>

namespace voxstage::bench {
namespace {

/// The faces of one layer of cells that look the same way, each as u + v * width.
using Faces = std::vector<std::size_t>;

/// Grows each rectangle along u as far as it goes, and then along v. Calls `emit(low, high)` for it.
/// `open` marks the faces that no rectangle has yet. It is clear before and after, and has a spare row and
/// column.
template <class Emit>
void merge_layer(Faces& faces, std::size_t width, std::vector<bool>& open, Emit emit) {
    std::ranges::sort(faces);
    for (const std::size_t face : faces) open[face] = true;
    for (const std::size_t face : faces) {
        if (!open[face]) continue;
        auto row = open.begin() + static_cast<std::ptrdiff_t>(face);
        glm::ivec2 size(1, 0);
        while (row[size.x]) ++size.x;
        for (; std::find(row, row + size.x, false) == row + size.x;
             row += static_cast<std::ptrdiff_t>(width)) {
            std::fill_n(row, size.x, false);
            ++size.y;
        }
        const glm::ivec2 low(face % width, face / width);
        emit(low, low + size);
    }
}

/// For the faces that look along `axis`, backwards if `side` is 0.
void add_quads(const Octree& tree, int axis, int side, RawVector<glm::vec3>& corners) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const std::size_t width = tree.size()[u] + 1;
    const OctreeView view = tree.view();
    glm::ivec3 out(0);
    out[axis] = 2 * side - 1;
    std::vector<Faces> layers(tree.size()[axis]);
    tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t /*slot*/) {
        if (find_voxel(view, cell + out) == kNoVoxel) layers[cell[axis]].push_back(cell[u] + cell[v] * width);
    });

    std::vector<bool> open(width * (tree.size()[v] + 1));
    for (int layer = 0; layer < std::ssize(layers); ++layer) {
        merge_layer(layers[layer], width, open, [&](glm::ivec2 low, glm::ivec2 high) {
            for (const glm::ivec2 in_plane : {low, {high.x, low.y}, high, {low.x, high.y}}) {
                glm::ivec3 corner(layer + side);
                corner[u] = in_plane.x;
                corner[v] = in_plane.y;
                corners.emplace_back(corner);
            }
        });
    }
}

}  // namespace

RawVector<glm::vec3> merged_quads(const Octree& tree) {
    RawVector<glm::vec3> corners;
    for (int face = 0; face < 6; ++face) add_quads(tree, face / 2, face % 2, corners);
    return corners;
}

}  // namespace voxstage::bench
