#include "svo/trace/user_space.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace voxstage {

UserSpace::UserSpace(const SceneData& scene, Space space) : space_(space) {
    if (space == Space::cells) return;
    from_cells_ = glm::dmat3(scene.source_from_cells);
    offset_ = scene.source_from_cells[3];
    glm::dmat3 turn;
    for (int axis = 0; axis < 3; ++axis) {
        cell_size_[axis] = glm::length(from_cells_[axis]);
        turn[axis] = from_cells_[axis] / cell_size_[axis];
    }
    turn_to_cells_ = glm::inverse(turn);
}

Camera UserSpace::camera_to_cells(Camera camera) const {
    camera.eye = point_to_cells(camera.eye);
    camera.target = point_to_cells(camera.target);
    for (double* length : {&camera.ortho_height, &camera.aperture, &camera.focus_distance})
        *length = length_to_cells(*length);
    camera.cell_shape = cell_shape();
    return camera;
}

glm::dmat3 UserSpace::cell_shape() const {
    constexpr double kRounding = 1e-6;
    const glm::dmat3 shape = from_cells_ / cell_size_.z;
    const glm::dmat3 error = glm::transpose(shape) * shape - glm::dmat3(1);
    const bool is_cube = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < kRounding;
    return is_cube && glm::determinant(shape) > 0 ? glm::dmat3(1) : shape;
}

double UserSpace::length_from_cells(glm::dvec3 vector) const {
    return glm::length(from_cells_ * vector);
}

}  // namespace voxstage
