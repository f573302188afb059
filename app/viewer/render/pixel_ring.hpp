#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "app/viewer/render/picture_buffer.hpp"
#include "gpu/gpu_backend.hpp"

namespace voxstage::viewer {

/// The buffers that pictures travel in, and the OpenGL pixel buffers behind them. Needs the window's context.
class PixelRing {
public:
    /// One is being written, one is finished, and OpenGL reads one. So neither thread waits for the other.
    static constexpr std::size_t kSize = 3;

    PixelRing();
    PixelRing(const PixelRing&) = delete;
    PixelRing& operator=(const PixelRing&) = delete;
    ~PixelRing();

    std::array<PictureBuffer, kSize>& pictures() { return pictures_; }

    /// Makes it suit `request`: mapped for the GPU, unless CUDA and OpenGL cannot share memory.
    void prepare(PictureBuffer& picture, const Request& request);
    /// Takes a mapped picture from CUDA, and returns the OpenGL buffer that holds it.
    unsigned unmap(PictureBuffer& picture);

    /// Why the GPU's pictures pass through the host, if they do.
    const std::optional<std::string>& why_copying() const { return why_copying_; }

private:
    struct Pbo {
        unsigned buffer = 0;
        std::size_t pixels = 0;
        std::unique_ptr<SharedPbo> shared{};
    };

    void map(PictureBuffer& picture, const Request& request);

    std::array<PictureBuffer, kSize> pictures_{};
    std::array<Pbo, kSize> pbos_;
    int epoch_ = 0;
    std::optional<std::string> why_copying_;
};

}  // namespace voxstage::viewer
