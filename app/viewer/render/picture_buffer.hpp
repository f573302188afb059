#pragma once

#include <span>

#include "app/viewer/render/frame_pacer.hpp"
#include "app/viewer/render/image.hpp"

namespace voxstage::viewer {

/// Carries a picture from the render thread to the window's. It belongs to one of them at a time.
struct PictureBuffer {
    /// Whether the pictures of `request` can go into it.
    bool suits(const Request& request) const {
        return epoch == request.epoch &&
               (mapped.empty() || mapped.size() >= pixel_count(request.render.size));
    }

    /// Takes the picture on the renderer's film. On the GPU that goes on after the call, on `stream`.
    void develop(Renderer& renderer, const DevelopSettings& settings, glm::ivec2 size,
                 FrameProfile* profile) {
        if (mapped.empty()) {
            image.resize(size);
            return renderer.read_pixels(image.pixels, settings, profile);
        }
        image = {.size = size};
        renderer.read_pixels(mapped.first(pixel_count(size)), stream, settings, profile);
    }

    std::size_t index = 0;      // In the ring.
    int epoch = -1;             // Of the requests that it was prepared for.
    std::span<Rgba8> mapped{};  // An OpenGL pixel buffer, as CUDA sees it. If empty, `image` gets the pixels.
    CudaStream stream = CudaStream();
    Image image{};
};

}  // namespace voxstage::viewer
