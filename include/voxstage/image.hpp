#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "voxstage/export.hpp"
#include "voxstage/voxel.hpp"

namespace voxstage {

/// sRGB, not premultiplied. Row 0 of an image is the top one.
struct alignas(4) Rgba8 {
    std::uint8_t r, g, b, a;

    friend bool operator==(Rgba8, Rgba8) = default;
};

/// The voxel that the centre of each pixel sees, row by row from the top. The cutaway applies; the lens,
/// the level of detail and the ground plane do not.
struct DataImages {
    glm::ivec2 size{0};
    std::vector<float> depth;       // The distance along the ray, in cells; infinite where nothing is hit.
    std::vector<glm::vec3> normal;  // Of the face entered; 0 where nothing is hit or the ray starts inside.
    std::vector<glm::vec3> albedo;  // Linear; 0 where nothing is hit.
    std::vector<glm::ivec3> cell;   // -1 where nothing is hit.
    std::vector<float> z{};         // Like depth, but along the camera's axis.
    std::vector<Label> label{};     // 0 where nothing is hit.
};

/// Keeps the alpha channel if any pixel needs it. On any failure `path` is left as it was.
VOXSTAGE_API void write_png(const std::filesystem::path& path, glm::ivec2 size,
                            std::span<const Rgba8> pixels);

}  // namespace voxstage
