#include "svo/io/minecraft/looks/model.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxstage::minecraft {

Rgba Sprite::at(glm::vec2 place) const {
    const glm::vec2 last = size - 1;
    const glm::ivec2 texel = glm::clamp(place * glm::vec2(size), glm::vec2(0), last);
    return texels[texel.y * size.x + texel.x];
}

glm::mat4 turn_about(glm::vec3 origin, glm::vec3 degrees) {
    glm::mat4 turn = glm::translate(glm::mat4(1), origin);
    for (int axis = 2; axis >= 0; --axis)
        turn = glm::rotate(turn, glm::radians(degrees[axis]), glm::mat3(1)[axis]);
    return glm::translate(turn, -origin);
}

}  // namespace voxstage::minecraft
