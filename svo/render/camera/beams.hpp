#pragma once

#include "svo/render/camera/camera.hpp"
#include "svo/trace/beam.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

/// For each square of pixels, how far its camera rays may skip. Finding that takes as long as a few samples
/// gain by it, so it waits until the camera has stood still for some. It goes by the sample's number, so a
/// picture does not depend on how its samples were grouped.
struct Beams {
    static constexpr int kSide = 4;
    static constexpr std::uint32_t kFirstSample = kSamplesAtOnce;

    float* clear = nullptr;  // Row by row.
    // The squares are those of the whole image, so a window gets the same ones.
    glm::ivec2 first{0};
    glm::ivec2 size{0};

    static Beams over(Window window) {
        const glm::ivec2 first = window.origin / +kSide;
        return {nullptr, first, (window.origin + window.size - 1) / +kSide + 1 - first};
    }

    std::uint32_t count() const { return size.x * size.y; }

    /// `pixel` is of the whole image.
    SVO_HOST_DEVICE float skip(glm::ivec2 pixel, std::uint32_t sample) const {
        if (clear == nullptr || sample < kFirstSample) return 0;
        const glm::ivec2 square = pixel / +kSide - first;
        return read_only(clear + square.y * size.x + square.x);
    }
};

/// For a pinhole camera.
struct FindBeams {
    OctreeView tree;
    CameraRays camera;
    Beams beams;

    SVO_HOST_DEVICE void operator()(std::uint32_t i) const {
        constexpr float kHalfDiagonal = 0.71F * Beams::kSide;
        const glm::ivec2 square = beams.first + glm::ivec2(i % beams.size.x, i / beams.size.x);
        const glm::vec2 middle = (glm::vec2(square) + 0.5F) * static_cast<float>(Beams::kSide);
        beams.clear[i] =
            clear_distance(tree, {camera.eye, camera.from_eye(middle), kHalfDiagonal * camera.pixel_width});
    }
};

}  // namespace voxstage
