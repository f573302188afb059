#pragma once

#include <vector>

#include "svo/render/settings.hpp"

namespace voxstage::viewer {

struct Image {
    glm::ivec2 size{0};
    std::vector<Rgba8> pixels{};

    void resize(glm::ivec2 new_size) {
        size = new_size;
        pixels.resize(static_cast<std::size_t>(size.x) * size.y);
    }
};

}  // namespace voxstage::viewer
