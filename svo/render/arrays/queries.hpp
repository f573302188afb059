#pragma once

#include "svo/scene/smooth_normal.hpp"
#include "svo/trace/arrays.hpp"
#include "svo/trace/stretches.hpp"
#include "svo/trace/user_space.hpp"

// What an ArrayCaster works out item by item, without the fast walk.
namespace voxstage {

/// A scene in the memory of whichever processor runs the work.
struct LabelledScene : TraceScene {
    const Label* labels;  // By the entries of the attributes' table. Null if there are none.
};

SVO_HOST_DEVICE double largest_part(glm::dvec3 vector) {
    return fmax(fmax(fabs(vector.x), fabs(vector.y)), fabs(vector.z));
}

/// Writes those of its answers that have an array.
struct FindStretches {
    LabelledScene scene;
    UserSpace space;
    RayArrays rays;
    RealArray lengths{};
    std::int32_t* counts = nullptr;
    const std::int32_t* offsets = nullptr;
    StretchArrays found{};
    std::int32_t first_offset = 0;  // Where `found` begins.

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const PreciseRay given = ray_at(rays, i);
        const PreciseRay ray{space.point_to_cells(given.origin), given.t_min,
                             space.vector_to_cells(given.direction), given.t_max};
        double t_inside = 0;
        std::int32_t count = 0;
        const auto take = [&](const Stretch& stretch) {
            if (offsets != nullptr && count < offsets[i + 1] - offsets[i]) {
                const std::int32_t place = offsets[i] - first_offset + count;
                set_real(found.t_in, place, stretch.t_in);
                set_real(found.t_out, place, stretch.t_out);
                found.labels[place] = stretch.label;
            }
            t_inside += stretch.t_out - stretch.t_in;
            ++count;
        };
        if (is_finite(ray.origin) && is_finite(ray.direction) && ray.direction != glm::dvec3(0) &&
            ray.t_min < ray.t_max)
            for_each_stretch(scene, scene.labels, ray, take);
        if (counts != nullptr) counts[i] = count;
        if (lengths.data == nullptr) return;
        const double scale = largest_part(given.direction);  // Or the squares might overflow.
        set_real(lengths, i, count == 0 ? 0 : t_inside * scale * glm::length(given.direction / scale));
    }
};

struct FindContained {
    OctreeView tree;
    UserSpace space;
    RayArrays points;
    std::uint8_t* flags;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        PreciseRay point{.origin = space.point_to_cells(vector_at(points.origins, i))};
        const bool is_in_box = is_finite(point.origin) && clip_to_box(point, tree.size);
        flags[i] = is_in_box && find_voxel(tree, glm::ivec3(point.origin)) != kNoVoxel ? 1 : 0;
    }
};

struct LiftPoints {
    UserSpace space;
    RayArrays points;
    RealArray moved;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        glm::dvec3 point = vector_at(points.origins, i);
        const glm::dvec3 normal = vector_at(points.directions, i);
        if (normal != glm::dvec3(0)) point = space.lift_off(point, normal);
        for (int axis = 0; axis < 3; ++axis) set_real(moved, std::size_t{3} * i + axis, point[axis]);
    }
};

struct SmoothNormals {
    OctreeView tree;
    UserSpace space;
    const glm::ivec3* cells;
    glm::vec3* normals;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        normals[i] =
            space.normal_from_cells(smooth_normal(tree, cells[i], space.normal_to_cells(normals[i])));
    }
};

/// Writes those of its answers that have an array.
struct LookUpCells {
    LabelledScene scene;
    const glm::ivec3* cells;
    glm::vec<3, std::uint8_t>* colours;
    Label* labels;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        const std::uint32_t slot = find_voxel(scene.tree, cells[i]);
        if (colours != nullptr) {
            const Attribute found = slot == kNoVoxel ? Attribute{0, 0, 0} : scene.attributes[slot];
            colours[i] = glm::vec<3, std::uint8_t>(found.r, found.g, found.b);
        }
        if (labels == nullptr) return;
        const bool has_label = slot != kNoVoxel && scene.labels != nullptr;
        labels[i] = has_label ? scene.labels[scene.attributes.entry(slot)] : Label{0};
    }
};

}  // namespace voxstage
