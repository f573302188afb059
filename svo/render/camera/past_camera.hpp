#pragma once

#include <glm/matrix.hpp>

#include "svo/render/camera/camera.hpp"
#include "voxstage/settings.hpp"

namespace voxstage {

/// A camera the other way round: from points to the pixels of an earlier film.
struct PastCamera {
    CameraRays rays{};
    glm::mat3 to_image{1};
    Window film{};

    static PastCamera of(const CameraRays& rays, Window film) {
        return {rays, glm::inverse(glm::dmat3(rays.right, rays.down, rays.forward)), film};
    }

    /// In pixels from the film's corner, and then the depth. Behind the eye, it is outside the film.
    SVO_HOST_DEVICE glm::vec3 see(glm::vec3 point) const {
        const glm::vec3 seen = to_image * (point - rays.eye);
        if (rays.orthographic) return {glm::vec2(seen) + rays.centre - glm::vec2(film.origin), seen.z};
        if (!(seen.z > 0)) return glm::vec3(-1);
        glm::vec2 offset = glm::vec2(seen) * (1 / seen.z);
        if (rays.distortion.steps > 0)
            offset = rays.focal * rays.distortion.distort(offset / rays.focal).point;
        return {offset + rays.centre - glm::vec2(film.origin), glm::length(point - rays.eye)};
    }

    SVO_HOST_DEVICE bool holds(glm::vec2 place) const {
        return place.x >= 0 && place.y >= 0 && place.x < static_cast<float>(film.size.x) &&
               place.y < static_cast<float>(film.size.y);
    }

    /// The weights of the four pixels around a place that lies `share` past the second of them. A cubic
    /// spline blurs far less from frame to frame than a straight line, and less still with a `sharpness`
    /// above 0.5.
    SVO_HOST_DEVICE static glm::vec4 spline(float share, float sharpness) {
        const float rest = 1 - share;
        const auto inner = [&](float x) { return 1 + x * x * ((2 - sharpness) * x + sharpness - 3); };
        return {-sharpness * share * rest * rest, inner(share), inner(rest),
                -sharpness * rest * share * share};
    }

    /// Of the nearest pixel that the film has.
    SVO_HOST_DEVICE std::uint32_t index(glm::ivec2 pixel) const {
        pixel = glm::clamp(pixel, glm::ivec2(0), film.size - 1);
        return pixel.y * film.size.x + pixel.x;
    }
};

}  // namespace voxstage
