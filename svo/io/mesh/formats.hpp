#pragma once

#include <filesystem>
#include <string_view>

#include "svo/build/mesh.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage {

/// OBJ, STL, glTF and GLB, through Assimp, with node transforms applied.
Mesh import_mesh(const std::filesystem::path& path, Progress& progress);

/// PLY has a parser of its own, because Assimp would round survey coordinates to floats and trusts a header's
/// counts. A texture is looked for in `folder`.
Mesh parse_ply(std::string_view bytes, const std::filesystem::path& folder, Progress& progress);

// The readers behind the table in scene_io.cpp.
SceneData read_mesh(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);
SceneData read_ply(const std::filesystem::path& path, const LoadOptions& options, Progress& progress);

}  // namespace voxstage
