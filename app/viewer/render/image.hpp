#pragma once

#include <vector>

#include "voxstage/renderer.hpp"

namespace voxstage::viewer {

struct Image {
    glm::ivec2 size{0};
    std::vector<Rgba8> pixels{};

    void resize(glm::ivec2 new_size) {
        size = new_size;
        pixels.resize(static_cast<std::size_t>(size.x) * size.y);
    }

    /// Becomes the picture on the renderer's film.
    void develop(Renderer& renderer, const DevelopSettings& settings, glm::ivec2 film_size,
                 FrameProfile* profile) {
        resize(film_size);
        renderer.read_pixels(pixels, settings, profile);
    }
};

}  // namespace voxstage::viewer
