#include "app/viewer/document/cell_change.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace voxstage::viewer {

CellChange::CellChange(const glm::dmat4& from, const glm::dmat4& to) : new_from_old_(1) {
    if (glm::dmat3(from) != glm::dmat3(to)) {
        new_from_old_ = glm::inverse(to) * from;
        return;
    }
    // An edit moves the corner by whole cells, which the source's units may not hold exactly.
    constexpr double kRoundingError = 1e-3;
    const glm::dvec3 shift = glm::inverse(glm::dmat3(to)) * glm::dvec3(from[3] - to[3]);
    const glm::dvec3 whole = glm::round(shift);
    new_from_old_[3] = {glm::distance(shift, whole) < kRoundingError ? whole : shift, 1};
}

Camera CellChange::operator()(Camera camera) const {
    const double scale = glm::length(glm::dvec3(new_from_old_[2]));
    camera.eye = (*this)(camera.eye);
    camera.target = (*this)(camera.target);
    camera.ortho_height *= scale;
    camera.aperture *= scale;
    camera.focus_distance *= scale;
    return camera;
}

Cutaway CellChange::operator()(Cutaway cutaway) const {
    if (cutaway == Cutaway()) return cutaway;  // It has not been placed yet.
    const glm::dvec3 normal = cutaway.normal;
    const glm::dvec3 on_plane = normal * (cutaway.offset / glm::dot(normal, normal));
    cutaway.offset += static_cast<float>(glm::dot(normal, (*this)(on_plane)-on_plane));
    return cutaway;
}

RenderSettings CellChange::operator()(RenderSettings settings) const {
    settings.camera = (*this)(settings.camera);
    settings.cutaway = (*this)(settings.cutaway);
    return settings;
}

}  // namespace voxstage::viewer
