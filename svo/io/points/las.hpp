#pragma once

#include <filesystem>
#include <functional>

#include "svo/io/core/input_file.hpp"
#include "svo/io/scene_io.hpp"

namespace voxstage {

/// What we use of a point, in any of the formats of LAS.
struct LasPoint {
    glm::ivec3 position{0};  // Before the header's scale and offset.
    glm::uvec3 colour{0};
    std::uint8_t classification = 0;
};

using TakeLasPoint = std::function<void(const LasPoint&)>;

/// `path` is that of `file`. Only LASzip uses it.
SceneData parse_las(const InputFile& file, const std::filesystem::path& path, const LoadOptions& options,
                    Progress& progress);

/// Throws Error in a build without LASzip.
void read_laz_points(const std::filesystem::path& path, std::uint64_t count, const TakeLasPoint& take);

}  // namespace voxstage
