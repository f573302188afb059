#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "svo/build/texture.hpp"
#include "svo/tree/attribute.hpp"

namespace voxstage {

/// How some triangles look. A cell's colour is the product of `colour`, the vertex colours and the texture.
struct MeshSurface {
    glm::vec4 colour{200, 200, 200, 255};  // sRGB and alpha, 0 to 255.
    std::shared_ptr<const Texture> texture;
    std::shared_ptr<const Texture> opacity;  // Its alpha scales the colour's.
    std::array<Wrap, 2> wrap{Wrap::repeat, Wrap::repeat};
    float alpha_cutoff = 0;  // Cells of less alpha, from 0 to 255, stay empty.
    std::uint8_t material = 0;
};

struct Triangle {
    std::array<std::uint32_t, 3> vertices{};
    std::uint32_t surface = 0;
};

/// Triangles or, without any, a cloud of points.
struct Mesh {
    std::vector<glm::dvec3> positions;
    std::vector<Rgba> colours;   // One per position, or none.
    std::vector<glm::vec2> uvs;  // One per position if any surface has a texture. (0, 0) is the lower left.
    std::vector<Triangle> triangles;
    std::vector<MeshSurface> surfaces{MeshSurface{}};
    std::vector<Material> materials{Material{}};
    double rounding = 0;  // How far reading may have moved a position.
};

}  // namespace voxstage
