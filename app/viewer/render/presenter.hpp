#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/viewer/render/image.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage::viewer {

/// Holds the picture in a texture and draws it over the window. Needs the window's OpenGL context.
class Presenter {
public:
    Presenter();
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter();

    void upload(const Image& image);

    /// Develops a film of `size` on the GPU straight into a pixel buffer, or through the host if CUDA and
    /// OpenGL cannot share one.
    void develop_on_gpu(Renderer& renderer, const DevelopSettings& settings, glm::ivec2 size,
                        FrameProfile* profile);

    /// Why the GPU's pictures pass through the host, if they do.
    const std::optional<std::string>& why_copying() const { return why_copying_; }

    /// Gives up CUDA's hold on the pixel buffer.
    void release_gpu();

    void draw(glm::ivec2 window_pixels) const;

    /// As it was rendered.
    Image read_picture() const;
    /// All that has been drawn since the last swap.
    static Image read_window(glm::ivec2 window_pixels);

private:
    /// Null if the buffer cannot be shared.
    Rgba8* map_buffer(glm::ivec2 size);
    void bind_texture(glm::ivec2 size);

    unsigned program_ = 0;
    unsigned vertex_array_ = 0;
    unsigned texture_ = 0;
    unsigned buffer_ = 0;
    glm::ivec2 texture_size_{0};
    std::size_t buffer_bytes_ = 0;
    std::unique_ptr<SharedPbo> shared_;
    std::optional<std::string> why_copying_;
    Image copy_;
};

}  // namespace voxstage::viewer
