#pragma once

#include <glm/vec3.hpp>

#include "svo/build/builtin/island_palette.hpp"
#include "svo/build/region.hpp"

namespace voxstage::builtin {

enum class Form : std::uint8_t {
    box,
    ball,    // An ellipsoid.
    cone,    // Upright, with `taper` times the radius at its top.
    roof_x,  // A prism whose ridge runs along x.
    roof_y,
    rod,  // From centre - half to centre + half, `taper` in radius.
};

enum class Pattern : std::uint8_t { plain, courses, planks, foliage };

/// A solid that is described by its distance function, and so is drawn sharply at any resolution.
struct Figure {
    Form form = Form::box;
    glm::vec3 centre{0};
    glm::vec3 half{0};
    Paint paint{};
    Pattern pattern = Pattern::plain;
    float shade = 0.5F;
    float taper = 0;
    float roughness = 0;  // How far noise moves the surface.

    /// Half the size of a box around it.
    glm::vec3 reach() const;
};

/// Where the units of figures lie among the cells.
struct Placement {
    float cells_per_unit = 1;
    glm::vec3 origin{0};  // In cells.

    glm::vec3 to_cells(glm::vec3 p) const { return origin + p * cells_per_unit; }
    glm::vec3 to_units(glm::vec3 cell) const { return (cell - origin) / cells_per_unit; }
};

/// Draws a closed skin, and leaves the inside as it is.
void draw_figure(const Figure& figure, const Placement& placement, Region& region);

}  // namespace voxstage::builtin
