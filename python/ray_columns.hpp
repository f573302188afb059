#pragma once

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "python/binding.hpp"

namespace voxstage::python {

template <class T, nb::ssize_t... kShape>
using Strided = nb::ndarray<const T, nb::shape<kShape...>, nb::device::cpu>;

/// Rays as Python has them: origins, directions, t_min and t_max. The last two may have one value for all.
template <class Real>
using RayArrays =
    std::tuple<Strided<Real, -1, 3>, Strided<Real, -1, 3>, Strided<double, -1>, Strided<double, -1>>;

template <class Real>
class RayColumns {
public:
    explicit RayColumns(const RayArrays<Real>& arrays)
        : origins_(std::get<0>(arrays).view()),
          directions_(std::get<1>(arrays).view()),
          t_min_(std::get<2>(arrays).view()),
          t_max_(std::get<3>(arrays).view()) {}

    std::size_t size() const { return origins_.shape(0); }

    PreciseRay operator[](std::size_t i) const {
        return {{origins_(i, 0), origins_(i, 1), origins_(i, 2)},
                t_min_(t_min_.shape(0) == 1 ? 0 : i),
                {directions_(i, 0), directions_(i, 1), directions_(i, 2)},
                t_max_(t_max_.shape(0) == 1 ? 0 : i)};
    }

private:
    decltype(Strided<Real, -1, 3>().view()) origins_, directions_;
    decltype(Strided<double, -1>().view()) t_min_, t_max_;
};

/// Takes rays to floats in cells, in which they are cast twice as fast, and the normals of their hits back.
class CellSpace {
public:
    CellSpace(const Scene& scene, Space space)
        : middle_(glm::dvec3(scene.size()) / 2.0), radius_(glm::length(middle_) + 1) {
        if (space == Space::cells) return;
        const glm::dmat4 from_cells = scene.source_from_cells();
        corner_ = from_cells[3];
        to_cells_ = glm::inverse(glm::dmat3(from_cells));
        for (int axis = 0; axis < 3; ++axis) normals_[axis] = glm::normalize(glm::transpose(to_cells_)[axis]);
    }

    /// Floats would blur the cells from afar, so a distant ray starts later. `skipped` says by how much t.
    Ray narrow(const PreciseRay& ray, double& skipped) const {
        glm::dvec3 origin = to_cells_ * (ray.origin - corner_);
        const glm::dvec3 direction = to_cells_ * ray.direction;
        const glm::dvec3 to_middle = middle_ - origin;
        skipped = 0;
        if (glm::dot(to_middle, to_middle) > 4 * radius_ * radius_) {
            const double length = glm::length(direction);
            skipped = (glm::dot(to_middle, direction) / length - radius_) / length;
            origin += skipped * direction;
        }
        return {origin, static_cast<float>(ray.t_min - skipped), direction,
                static_cast<float>(ray.t_max - skipped)};
    }

    glm::vec3 normal_of(const Hit& hit) const {
        return normals_ * glm::vec3(hit.normal) + 0.0F;
    }  // Without -0.

private:
    glm::dvec3 middle_;
    double radius_;
    glm::dvec3 corner_{0};
    glm::dmat3 to_cells_{1};
    glm::mat3 normals_{1};
};

}  // namespace voxstage::python
