#include "app/viewer/render/pixel_ring.hpp"

#include <glad/gl.h>

#include <utility>

namespace voxstage::viewer {

PixelRing::PixelRing() {
    for (std::size_t i = 0; i < kSize; ++i) {
        pictures_[i].index = i;
        glGenBuffers(1, &pbos_[i].buffer);
    }
}

PixelRing::~PixelRing() {
    for (Pbo& pbo : pbos_) {
        pbo.shared.reset();
        glDeleteBuffers(1, &pbo.buffer);
    }
}

void PixelRing::prepare(PictureBuffer& picture, const Request& request) {
    if (std::exchange(epoch_, request.epoch) != request.epoch) why_copying_.reset();
    Pbo& pbo = pbos_[picture.index];
    const bool shares = request.where == Where::gpu && !why_copying_;
    // Registering is slow, so a buffer only grows.
    if (!shares || picture.epoch != request.epoch || pbo.pixels < pixel_count(request.render.size)) {
        pbo.shared.reset();
        picture.mapped = {};
    }
    picture.epoch = request.epoch;
    try {
        if (shares && picture.mapped.empty()) map(picture, request);
    } catch (const GpuError& error) {
        pbo.shared.reset();
        why_copying_ = fmt::format("{}; OpenGL runs on {}", error.what(),
                                   reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    }
}

void PixelRing::map(PictureBuffer& picture, const Request& request) {
    Pbo& pbo = pbos_[picture.index];
    if (pbo.shared == nullptr) {
        pbo.pixels = pixel_count(request.render.size);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pbo.buffer);
        glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(sizeof(Rgba8) * pbo.pixels), nullptr,
                     GL_STREAM_DRAW);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        pbo.shared = std::make_unique<SharedPbo>(pbo.buffer, request.engine.device);
    }
    picture.mapped = {pbo.shared->map(), pbo.pixels};
    picture.stream = pbo.shared->stream();
}

unsigned PixelRing::unmap(PictureBuffer& picture) {
    const Pbo& pbo = pbos_[picture.index];
    picture.mapped = {};
    pbo.shared->unmap();
    return pbo.buffer;
}

}  // namespace voxstage::viewer
