#pragma once

#include <cstddef>
#include <vector>

#include <glm/vec2.hpp>

#include "voxstage/image.hpp"

namespace voxstage::viewer {

inline std::size_t pixel_count(glm::ivec2 size) {
    return static_cast<std::size_t>(size.x) * size.y;
}

struct Image {
    glm::ivec2 size{0};
    std::vector<Rgba8> pixels{};

    void resize(glm::ivec2 new_size) {
        size = new_size;
        pixels.resize(pixel_count(size));
    }
};

}  // namespace voxstage::viewer
