#include "tests/support/voxel_oracle.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace voxstage::test {
namespace {

using Polygon = std::vector<glm::dvec3>;

/// What lies in the slab [low, high] of one axis, by Sutherland and Hodgman's method.
Polygon clipped(Polygon polygon, int axis, double low, double high) {
    for (const auto& [plane, sign] : {std::pair(low, 1.0), std::pair(high, -1.0)}) {
        Polygon kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const glm::dvec3 a = polygon[i];
            const glm::dvec3 b = polygon[(i + 1) % polygon.size()];
            const double above_a = (a[axis] - plane) * sign;
            const double above_b = (b[axis] - plane) * sign;
            if (above_a >= 0) kept.push_back(a);
            if ((above_a >= 0) != (above_b >= 0))
                kept.push_back(a + (b - a) * (above_a / (above_a - above_b)));
        }
        polygon = std::move(kept);
    }
    return polygon;
}

/// A flag for each cell of a scene, and of a layer around it.
class Flags {
public:
    explicit Flags(glm::ivec3 size)
        : size_(size + 2), flags_(static_cast<std::size_t>(size_.x) * size_.y * size_.z) {}

    bool contains(glm::ivec3 cell) const { return glm::clamp(cell, glm::ivec3(-1), size_ - 2) == cell; }
    char& operator[](glm::ivec3 cell) {
        return flags_[((cell.z + 1) * size_.y + cell.y + 1) * size_.x + cell.x + 1];
    }

    template <class Test>
    std::uint64_t count_if(Test test) {
        std::uint64_t count = 0;
        for (int i = 0; i < std::ssize(flags_); ++i)
            count += test(glm::ivec3(i, i / size_.x, i / size_.x / size_.y) % size_ - 1, flags_[i] != 0);
        return count;
    }

private:
    glm::ivec3 size_;
    std::vector<char> flags_;
};

void flag_cells(const Polygon& polygon, double growth, int axis, glm::ivec3 cell, Flags& flags) {
    if (polygon.empty()) return;
    if (axis == 3) {
        flags[cell] = 1;
        return;
    }
    for (cell[axis] = -1; flags.contains(cell); ++cell[axis]) {
        flag_cells(clipped(polygon, axis, cell[axis] - growth, cell[axis] + 1 + growth), growth, axis + 1,
                   cell, flags);
    }
}

}  // namespace

std::uint64_t cells_unlike_clipping(const SceneData& scene, const Mesh& mesh) {
    constexpr double kHair = 1e-6;
    const glm::dmat4 cells_from_source = glm::inverse(scene.source_from_cells);
    Flags must(scene.tree.size());
    Flags may(scene.tree.size());
    for (const Triangle& triangle : mesh.triangles) {
        Polygon polygon;
        for (const std::uint32_t vertex : triangle.vertices)
            polygon.emplace_back(cells_from_source * glm::dvec4(mesh.positions[vertex], 1));
        flag_cells(polygon, -kHair, 0, glm::ivec3(0), must);
        flag_cells(polygon, kHair, 0, glm::ivec3(0), may);
    }
    const OctreeView tree = scene.tree.view();
    return must.count_if([&](glm::ivec3 cell, bool needed) {
        return find_voxel(tree, cell) == kNoVoxel ? needed : may[cell] == 0;
    });
}

std::uint64_t enclosed_cells(const SceneData& scene) {
    Flags reached(scene.tree.size());
    scene.tree.for_each_voxel([&](glm::ivec3 cell, std::uint32_t) { reached[cell] = 1; });
    for (std::vector<glm::ivec3> pending{glm::ivec3(-1)}; !pending.empty();) {
        const glm::ivec3 cell = pending.back();
        pending.pop_back();
        for (int i = 0; i < 27; ++i) {
            const glm::ivec3 next = cell + glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1;
            if (reached.contains(next) && std::exchange(reached[next], 1) == 0) pending.push_back(next);
        }
    }
    return reached.count_if([](glm::ivec3, bool flag) { return !flag; });
}

}  // namespace voxstage::test
