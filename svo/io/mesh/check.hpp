#pragma once

#include <cstdint>
#include <string_view>

namespace voxstage {

/// The bytes of a file that are safe to give to Assimp, and the fewest triangles that it must find in them.
struct CheckedMesh {
    std::string_view bytes;
    std::uint64_t least_triangles = 0;  // Assimp drops glTF faces with bad indices, and only this shows it.
};

/// Throws Error at what Assimp would misread, crash on, never finish or fail to explain.
/// `extension` is in lower case.
CheckedMesh check_mesh_file(std::string_view bytes, std::string_view extension);

}  // namespace voxstage
