#pragma once

#include "svo/build/mesh.hpp"
#include "svo/scene/scene_data.hpp"

namespace voxstage::test {

/// Clips each triangle of `mesh`, in its source's space, to each cell near it. Counts the empty cells that
/// keep a piece even when shrunk by a hair, and the voxels that keep none even when grown by one.
std::uint64_t cells_unlike_clipping(const SceneData& scene, const Mesh& mesh);

/// The empty cells that cannot be reached from outside, even through edges and corners.
std::uint64_t enclosed_cells(const SceneData& scene);

}  // namespace voxstage::test
