#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <glm/vec3.hpp>

// Plain data that needs only C++17, so that your own kernels can include it.
namespace voxstage {

/// The points origin + t * direction for t in [t_min, t_max), in cells. The direction may have any length.
/// A ray with a NaN or without a direction misses.
struct alignas(16) Ray {
    glm::vec3 origin{0};
    float t_min = 0;
    glm::vec3 direction{0};
    float t_max = std::numeric_limits<float>::infinity();
};

/// Where a ray first meets a voxel. By default, a miss, whose cell means nothing.
struct alignas(16) Hit {
    float t = std::numeric_limits<float>::infinity();
    glm::vec<3, std::uint16_t> cell{0};
    glm::vec<3, std::int16_t> normal{0};  // Of the face entered; 0 if the ray starts inside the voxel.

    /// Not a comparison with infinity, which -ffast-math would take away.
    constexpr bool found() const { return t < std::numeric_limits<float>::max(); }
};

static_assert(
    sizeof(Ray) == 32 && sizeof(Hit) == 16 && std::is_trivially_copyable_v<Ray>,
    "voxstage needs GLM's vectors packed and plain: no GLM_FORCE_DEFAULT_ALIGNED_GENTYPES or CTOR_INIT");

/// Cells, or the units and axes that the scene had before it was voxelized and moved to the origin.
enum class Space : std::uint8_t { cells, source };

/// That of the face that a ray entered, or that of a plane through the surface within four cells of it.
enum class Normals : std::uint8_t { face, smooth };

/// Like Ray, but in either Space and from any distance.
struct PreciseRay {
    glm::dvec3 origin{0};
    double t_min = 0;
    glm::dvec3 direction{0};
    double t_max = std::numeric_limits<double>::infinity();
};

struct PreciseHit {
    double t = std::numeric_limits<double>::infinity();
    glm::ivec3 cell{-1};
    glm::dvec3 normal{0};  // In the ray's Space.

    constexpr bool found() const { return t < std::numeric_limits<double>::max(); }
};

/// A part of a ray that lies in voxels of one label all the way.
struct Stretch {
    double t_in = 0;
    double t_out = 0;
    std::uint16_t label = 0;
};

}  // namespace voxstage
