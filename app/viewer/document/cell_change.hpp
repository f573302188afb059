#pragma once

#include <glm/mat4x4.hpp>

#include "svo/render/settings.hpp"

namespace voxstage::viewer {

/// Takes what is held in one scene's cells to the same place in another's. Cells count from the low corner of
/// a scene's box, which an edit may move, and another resolution changes their size.
class CellChange {
public:
    /// Both are a source_from_cells().
    CellChange(const glm::dmat4& from, const glm::dmat4& to);

    glm::dvec3 operator()(glm::dvec3 point) const { return new_from_old_ * glm::dvec4(point, 1); }
    Camera operator()(Camera camera) const;
    Cutaway operator()(Cutaway cutaway) const;
    RenderSettings operator()(RenderSettings settings) const;

private:
    glm::dmat4 new_from_old_;
};

}  // namespace voxstage::viewer
