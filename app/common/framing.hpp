#pragma once

#include "svo/scene/scene_data.hpp"

namespace voxstage {

/// A view along `direction` that the voxels just fill, and not their box. Without a field of view it is
/// orthographic. If it `turns` about Z, they stay inside it all the way round.
Camera fit_view(const SceneData& scene, glm::dvec3 direction, double aspect,
                std::optional<double> fov_degrees, bool turns = false);

}  // namespace voxstage
