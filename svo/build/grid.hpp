#pragma once

#include <cfloat>

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>

#include "svo/util/host_device.hpp"
#include "voxstage/load_options.hpp"

namespace voxstage {

/// The box around some positions, in their source's axes.
struct SourceBox {
    glm::dvec3 low{DBL_MAX};
    glm::dvec3 high{-DBL_MAX};

    /// Throws Error at a coordinate that is infinite or not a number.
    void include(glm::dvec3 position);
};

/// The cells that a mesh or a cloud is cut into.
class Grid {
public:
    /// Throws UsageError if the options are out of range.
    Grid(const SourceBox& box, const LoadOptions& options, bool of_points);

    glm::dvec3 size() const { return size_; }
    double resolution() const { return resolution_; }
    double cell_side() const { return cell_; }

    /// Within [0, size].
    SVO_HOST_DEVICE glm::dvec3 to_cells(glm::dvec3 position) const {
        return glm::clamp((z_up(position) - low_) / cell_, glm::dvec3(0), size_);
    }
    SVO_HOST_DEVICE glm::ivec3 cell_of(glm::dvec3 position) const {
        return glm::min(glm::ivec3(to_cells(position)), glm::ivec3(size_) - 1);
    }
    glm::dmat4 source_from_cells() const;

private:
    SVO_HOST_DEVICE glm::dvec3 z_up(glm::dvec3 p) const { return is_y_up_ ? glm::dvec3(p.x, -p.z, p.y) : p; }

    bool is_y_up_;
    glm::dvec3 low_;
    glm::dvec3 size_;
    double cell_;
    double resolution_;
};

}  // namespace voxstage
