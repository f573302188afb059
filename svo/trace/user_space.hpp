#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "svo/scene/scene_data.hpp"
#include "voxstage/ray.hpp"

namespace voxstage {

/// The space in which a user gives cameras and rays and gets normals and depths: cells, or with
/// `--source-space` the units and axes of the scene's file.
class UserSpace {
public:
    UserSpace(const SceneData& scene, Space space);

    SVO_HOST_DEVICE glm::dvec3 point_to_cells(glm::dvec3 point) const {
        return vector_to_cells(point - offset_);
    }
    SVO_HOST_DEVICE glm::dvec3 vector_to_cells(glm::dvec3 vector) const {
        // Dividing, where an inverse matrix would multiply, keeps more points of a cell's face on that face.
        return space_ == Space::cells ? vector : turn_to_cells_ * vector / cell_size_;
    }
    double length_to_cells(double length) const { return length / length_from_cells({0, 0, 1}); }
    Camera camera_to_cells(Camera camera) const;
    /// As in Camera. It is the identity if the cells are cubes and not mirrored.
    glm::dmat3 cell_shape() const;

    glm::dvec3 vector_from_cells(glm::dvec3 vector) const { return from_cells_ * vector; }
    double length_from_cells(glm::dvec3 vector) const;
    /// Of unit length, or 0.
    SVO_HOST_DEVICE glm::dvec3 normal_from_cells(glm::dvec3 normal) const {
        if (space_ == Space::cells || normal == glm::dvec3(0)) return normal;
        // Adding 0 turns -0 into 0.
        return glm::normalize(normal * (cell_size_.z / cell_size_) * turn_to_cells_) + 0.0;
    }
    /// Of any length.
    SVO_HOST_DEVICE glm::dvec3 normal_to_cells(glm::dvec3 normal) const { return normal * from_cells_; }

    /// As Scene::lift_off. The normal must not be 0.
    SVO_HOST_DEVICE glm::dvec3 lift_off(glm::dvec3 point, glm::dvec3 normal) const {
        // A cell that touches a plane reaches past it by no more than its own extent along the normal.
        constexpr double kMargin = 1.0625;  // Over the precision of hits in the largest scene.
        normal = glm::normalize(normal);
        const glm::dvec3 extents = glm::abs(normal_to_cells(normal));
        return point + normal * ((extents.x + extents.y + extents.z) * kMargin);
    }

private:
    Space space_;
    glm::dmat3 from_cells_{1};
    glm::dvec3 offset_{0};
    glm::dvec3 cell_size_{1};
    glm::dmat3 turn_to_cells_{1};  // The inverse of from_cells_ with its scale taken out.
};

}  // namespace voxstage
