#pragma once

#include <algorithm>
#include <cmath>

#include "svo/trace/ray.hpp"

// Follows a ray through voxels as well as between them. It works in double and steps from plane to plane,
// since lengths must add up: the fast walk lands a little past each one.
namespace voxstage {

/// The largest cube around a cell that one step can cross.
struct StepCube {
    glm::ivec3 low;
    int width;
    std::uint32_t slot;  // kNoVoxel if it is empty.
};

/// `cell` must lie in the root's cube.
SVO_HOST_DEVICE StepCube step_cube(const OctreeView& tree, glm::ivec3 cell, bool joins_full_leaves) {
    cell += tree.origin;
    const auto cube = [&](int shift, std::uint32_t slot) {
        return StepCube{(cell >> shift << shift) - tree.origin, 1 << shift, slot};
    };
    std::uint32_t index = tree.root;
    for (int shift = 2 * (tree.tiers - 1); shift >= 0; shift -= 2) {
        const std::uint64_t mask = tree.masks[index];
        const std::uint32_t bit = child_bit(cell, shift);
        if (!has_child(mask, bit)) return cube(shift, kNoVoxel);
        index = tree.links[index] + children_before(mask, bit);
        if (shift == 0 && joins_full_leaves && ~mask == 0) return cube(2, index);
    }
    return cube(0, index);
}

/// Limits a ray to the cells [0, size). False if nothing is left.
SVO_HOST_DEVICE bool clip_to_box(PreciseRay& ray, glm::ivec3 size) {
    for (int a = 0; a < 3; ++a) {
        if (ray.direction[a] == 0) {
            if (ray.origin[a] < 0 || ray.origin[a] >= size[a]) return false;
            continue;
        }
        const double to_low = -ray.origin[a] / ray.direction[a];
        const double to_high = (size[a] - ray.origin[a]) / ray.direction[a];
        ray.t_min = fmax(ray.t_min, fmin(to_low, to_high));
        ray.t_max = fmin(ray.t_max, fmax(to_low, to_high));
    }
    return ray.t_min < ray.t_max;
}

/// The coordinate at `t`, as a cell from `first` to `last`.
SVO_HOST_DEVICE int cell_at(const PreciseRay& ray, double t, int axis, int first, int last) {
    return static_cast<int>(
        fmin(fmax(floor(ray.origin[axis] + t * ray.direction[axis]), double(first)), double(last)));
}

/// Calls `visit(stretch)` in the order of the ray, which is in cells and finite. Without `labels`, all are 0.
template <class Visit>
SVO_HOST_DEVICE void for_each_stretch(const TraceScene& scene, const Label* labels, PreciseRay ray,
                                      Visit visit) {
    if (!clip_to_box(ray, scene.tree.size)) return;
    double t = ray.t_min;
    glm::ivec3 cell;
    for (int a = 0; a < 3; ++a) cell[a] = cell_at(ray, t, a, 0, scene.tree.size[a] - 1);
    Stretch open;  // It has no length while the ray is outside the voxels.
    for (bool is_in_box = true; is_in_box && t < ray.t_max;) {
        const StepCube cube = step_cube(scene.tree, cell, labels == nullptr);
        double exit = ray.t_max;
        int exit_axis = -1;
        for (int a = 0; a < 3; ++a) {
            if (ray.direction[a] == 0) continue;
            const double crossed =
                (cube.low[a] + (ray.direction[a] > 0 ? cube.width : 0) - ray.origin[a]) / ray.direction[a];
            exit_axis = crossed < exit ? a : exit_axis;
            exit = fmin(crossed, exit);
        }
        if (exit > t) {  // A cell that the ray only touches neither starts nor ends a stretch.
            const bool is_solid = cube.slot != kNoVoxel;
            const Label label =
                is_solid && labels != nullptr ? labels[scene.attributes.entry(cube.slot)] : Label{0};
            if (!is_solid || label != open.label || open.t_in == open.t_out) {
                if (open.t_in < open.t_out) visit(open);
                open = Stretch{t, t, label};
            }
            t = exit;
            if (is_solid) open.t_out = exit;
        }
        for (int a = 0; a < 3; ++a) {
            // Rounding must not take a coordinate back, or out of the cube.
            const int last = cube.low[a] + cube.width - 1;
            if (ray.direction[a] > 0) cell[a] = a == exit_axis ? last + 1 : cell_at(ray, t, a, cell[a], last);
            if (ray.direction[a] < 0)
                cell[a] = a == exit_axis ? cube.low[a] - 1 : cell_at(ray, t, a, cube.low[a], cell[a]);
            is_in_box = is_in_box && cell[a] >= 0 && cell[a] < scene.tree.size[a];
        }
    }
    if (open.t_in < open.t_out) visit(open);
}

}  // namespace voxstage
