#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <glm/mat4x4.hpp>

#include "voxstage/camera.hpp"

namespace voxstage {

/// With OpenCV's axes.
struct PosedCamera {
    Intrinsics intrinsics;
    glm::dmat4 source_from_camera{1};
};

/// Reads a transforms.json of NeRF, Instant NGP or Nerfstudio: at least one camera. `size` is for those whose
/// images have none. An Error's message starts with the file's name.
std::vector<PosedCamera> read_posed_cameras(const std::filesystem::path& path,
                                            std::optional<glm::ivec2> size);

}  // namespace voxstage
