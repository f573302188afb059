#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "svo/build/texture.hpp"
#include "svo/tree/attribute.hpp"

namespace voxstage {

/// A texture, and how it lies on a surface.
struct TextureMap {
    std::shared_ptr<Texture> texture;
    glm::mat3x2 transform{1};  // From a mesh's (u, v, 1) to the image, whose lower left is (0, 0).
    Wraps wrap{Wrap::repeat, Wrap::repeat};
};

/// How some triangles look. A cell's colour is the product of `colour`, the mesh's colours and the texture.
struct MeshSurface {
    glm::vec4 colour{200, 200, 200, 255};  // sRGB and alpha, 0 to 255.
    TextureMap colour_map;
    TextureMap opacity_map;      // Its alpha scales the colour's.
    bool texture_alone = false;  // The other colours only stand in for a texture that cannot be read.
    float alpha_cutoff = 0;      // Cells of less alpha, from 0 to 255, stay empty.
    bool blends = false;         // Translucent cells are glass.
    Material material;
};

using CornerIndices = std::array<std::uint32_t, 3>;
inline constexpr std::uint32_t kNoUv = UINT32_MAX;

struct Triangle {
    CornerIndices vertices{};
    std::uint32_t surface = 0;
};

/// Triangles or, without any, a cloud of points.
struct Mesh {
    std::vector<glm::dvec3> positions;
    std::vector<Rgba> colours;  // One per position, or none.
    std::vector<Triangle> triangles;
    std::vector<Rgba> triangle_colours;  // One per triangle, or none.
    std::vector<glm::vec2> uvs;
    std::vector<CornerIndices> triangle_uvs;  // A triangle past its end, or with kNoUv, has no texture.
    std::vector<MeshSurface> surfaces{MeshSurface{}};
    double rounding = 0;  // How far the file's floats may have moved a position.
};

}  // namespace voxstage
