#include "svo/build/edit/brush.hpp"

#include <glm/gtc/matrix_inverse.hpp>
#include <glm/vector_relational.hpp>

#include "svo/tree/octree_view.hpp"
#include "svo/util/error.hpp"

namespace voxstage {
namespace {

constexpr double kFarthestPoint = 1e100;  // Stands for infinity, which a transform would turn into NaN.

Box box_around(const Shape& shape) {
    if (const Sphere* sphere = std::get_if<Sphere>(&shape)) {
        if (!(sphere->radius >= 0)) throw wrong_call("a sphere's radius cannot be {}", sphere->radius);
        if (!std::isfinite(glm::length(sphere->centre))) throw wrong_call("a sphere's centre must be finite");
        return {sphere->centre - sphere->radius, sphere->centre + sphere->radius};
    }
    const Box& box = std::get<Box>(shape);
    if (!glm::all(glm::lessThanEqual(box.low, box.high)))
        throw wrong_call("a box's corners must be numbers, and its low one no higher than its high one");
    return box;
}

/// The box around `place(corner)` for the corners of `box`.
template <class Place>
Box around_corners(const Box& box, Place place) {
    Box around{glm::dvec3(INFINITY), glm::dvec3(-INFINITY)};
    for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 is_high(corner & 1, corner & 2, corner & 4);
        const glm::dvec3 point = place(glm::mix(box.low, box.high, is_high));
        around = {glm::min(around.low, point), glm::max(around.high, point)};
    }
    return around;
}

bool keeps_axes(const glm::dmat4& transform) {
    const auto is_along_axis = [&](int a) {
        return std::count(&transform[a].x, &transform[a].x + 3, 0.0) == 2;
    };
    return is_along_axis(0) && is_along_axis(1) && is_along_axis(2);
}

}  // namespace

Brush::Brush(const Shape& shape, const glm::dmat4& shape_from_cells)
    : shape_(shape),
      shape_from_cells_(shape_from_cells),
      is_box_(std::holds_alternative<Box>(shape) && keeps_axes(shape_from_cells)) {
    const glm::dmat3 to_cells = glm::inverse(glm::dmat3(shape_from_cells));
    const Box cells = around_corners(box_around(shape), [&](glm::dvec3 corner) {
        return to_cells *
               (glm::clamp(corner, -kFarthestPoint, kFarthestPoint) - glm::dvec3(shape_from_cells[3]));
    });
    constexpr double kRounding = 1e-9;  // A centre on the surface stays on it.
    const auto within_reach = [](glm::dvec3 cell) {
        return glm::ivec3(glm::clamp(cell, double{-kMaxCoordinate}, double{kMaxCoordinate}));
    };
    bounds_ = {within_reach(glm::ceil(cells.low - 0.5 - kRounding)),
               within_reach(glm::floor(cells.high + 0.5 + kRounding))};
}

glm::dvec3 Brush::centre_of(glm::ivec3 cell) const {
    return shape_from_cells_ * glm::dvec4(glm::dvec3(cell) + 0.5, 1);
}

bool Brush::meets(const Box& box) const {
    if (const Sphere* sphere = std::get_if<Sphere>(&shape_)) {
        const glm::dvec3 gap = glm::clamp(sphere->centre, box.low, box.high) - sphere->centre;
        return glm::dot(gap, gap) <= sphere->radius * sphere->radius;
    }
    const Box& own = std::get<Box>(shape_);
    return glm::all(glm::lessThanEqual(glm::max(own.low, box.low), glm::min(own.high, box.high)));
}

Cover Brush::cover(const CellBox& box) const {
    const CellBox common = box & bounds_;
    if (common.empty()) return Cover::none;
    if (is_box_) return common == box ? Cover::all : Cover::some;
    // Both shapes are convex, so one that holds the corners holds all.
    bool holds_corners = common == box;
    const Box centres = around_corners({box.low, box.high - 1}, [&](glm::dvec3 corner) {
        const glm::dvec3 centre = centre_of(corner);
        holds_corners = holds_corners && meets({centre, centre});
        return centre;
    });
    if (holds_corners) return Cover::all;
    return meets(centres) ? Cover::some : Cover::none;
}

std::uint64_t Brush::mask_at(glm::ivec3 low) const {
    std::uint64_t mask = 0;
    (CellBox{low, low + 4} & bounds_).for_each_cell([&](glm::ivec3 cell) {
        const glm::dvec3 centre = centre_of(cell);
        mask |= std::uint64_t{is_box_ || meets({centre, centre})} << child_bit(cell - low, 0);
    });
    return mask;
}

}  // namespace voxstage
