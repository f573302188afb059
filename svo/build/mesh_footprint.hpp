#pragma once

#include "svo/build/mesh.hpp"
#include "voxstage/load_options.hpp"
#include "voxstage/progress.hpp"

namespace voxstage {

/// Throws Error, before any long work, unless the triangles would fit at `resolution`. Positions are
/// in cells, within [0, size].
void require_mesh_fits(const Mesh& mesh, glm::dvec3 size, double resolution, const LoadOptions& options,
                       Progress& progress);

}  // namespace voxstage
