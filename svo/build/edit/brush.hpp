#pragma once

#include <glm/mat4x4.hpp>

#include "svo/tree/cell_box.hpp"
#include "voxstage/shape.hpp"

namespace voxstage {

enum class Cover : std::uint8_t { none, some, all };

/// The cells that a shape holds.
class Brush {
public:
    /// Throws UsageError if the shape is malformed.
    Brush(const Shape& shape, const glm::dmat4& shape_from_cells);

    /// All of the cells lie in this, unless they are past kMaxCoordinate.
    const CellBox& bounds() const { return bounds_; }

    /// Whether the cells are exactly the bounds.
    bool is_box() const { return is_box_; }

    /// How much of the box it holds. It may say `some` in place of `none`.
    Cover cover(const CellBox& box) const;

    /// The cells that it holds of the 4x4x4 from `low`, as a leaf's mask.
    std::uint64_t mask_at(glm::ivec3 low) const;

private:
    glm::dvec3 centre_of(glm::ivec3 cell) const;
    bool meets(const Box& box) const;

    Shape shape_;
    glm::dmat4 shape_from_cells_;
    CellBox bounds_;
    bool is_box_ = false;
};

}  // namespace voxstage
