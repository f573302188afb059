#pragma once

#include <variant>

#include <glm/vec3.hpp>

namespace voxstage {

struct Sphere {
    glm::dvec3 centre{0};
    double radius = 0;
};

/// Its sides may be infinite, except for a fill.
struct Box {
    glm::dvec3 low{0};
    glm::dvec3 high{0};
};

/// A shape holds the cells whose centres lie in it or on its surface. In cells, Box{{0, 0, 0}, {2, 2, 2}}
/// holds eight.
using Shape = std::variant<Sphere, Box>;

}  // namespace voxstage
