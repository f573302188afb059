#pragma once

#include "app/viewer/render/image.hpp"

namespace voxstage::viewer {

/// Holds the picture in a texture and draws it over the window. Needs the window's OpenGL context.
class Presenter {
public:
    Presenter();
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    void upload(const Image& image);
    /// From an OpenGL pixel buffer, without waiting.
    void copy_from(unsigned buffer, glm::ivec2 size);

    void draw(glm::ivec2 window_pixels) const;

    /// As it was rendered.
    Image read_picture() const;
    /// All that has been drawn since the last swap.
    static Image read_window(glm::ivec2 window_pixels);

private:
    void bind_texture(glm::ivec2 size);

    unsigned program_ = 0;
    unsigned vertex_array_ = 0;
    unsigned texture_ = 0;
    glm::ivec2 texture_size_{0};
};

}  // namespace voxstage::viewer
