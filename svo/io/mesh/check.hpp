#pragma once

#include <cstdint>
#include <string_view>

namespace voxstage {

/// The part of a file that Assimp is to see, and what must come of it.
struct CheckedMesh {
    std::string_view bytes;
    std::uint64_t least_triangles = 0;  // Assimp drops glTF faces with bad indices, and only this shows it.
};

/// Throws Error at what Assimp would misread, crash on, never finish or fail to explain.
/// `extension` is in lower case.
CheckedMesh check_mesh_file(std::string_view bytes, std::string_view extension);

}  // namespace voxstage
