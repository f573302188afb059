#include "app/files/camera_path.hpp"

#include <algorithm>
#include <span>

#include <glm/geometric.hpp>

namespace voxstage {
namespace {

template <class T>
T secant(std::span<const Keyframe> keys, std::size_t i, T Camera::* part) {
    return (keys[i + 1].camera.*part - keys[i].camera.*part) /
           static_cast<double>(keys[i + 1].frame - keys[i].frame);
}

/// The velocity at key `i`: that of the parabola through it and its neighbours, but at most three times the
/// slower side's (Fritsch and Carlson), so that the camera neither overshoots a stop nor drifts during it.
template <class T>
T velocity(std::span<const Keyframe> keys, std::size_t i, T Camera::* part) {
    if (i == 0) return secant(keys, 0, part);
    const T before = secant(keys, i - 1, part);
    if (i + 1 == keys.size()) return before;
    const T after = secant(keys, i, part);
    if constexpr (std::is_same_v<T, double>) {
        if (before * after < 0) return 0;  // A peak of the field of view, say, stays its peak.
    }
    const double share = 1.0 * (keys[i].frame - keys[i - 1].frame) / (keys[i + 1].frame - keys[i - 1].frame);
    const T mean = before + (after - before) * share;
    const double most = 3 * std::min(glm::length(before), glm::length(after));
    return glm::length(mean) > most ? mean * (most / glm::length(mean)) : mean;
}

/// The cubic Hermite spline between keys `i` and `i + 1`.
template <class T>
T interpolate(std::span<const Keyframe> keys, std::size_t i, double frame, T Camera::* part) {
    const double elapsed = frame - keys[i].frame;
    const double s = elapsed / (keys[i + 1].frame - keys[i].frame);
    const T blend = secant(keys, i, part) * (s * (3 - 2 * s)) +
                    velocity(keys, i, part) * ((1 - s) * (1 - s)) -
                    velocity(keys, i + 1, part) * (s * (1 - s));
    return keys[i].camera.*part + blend * elapsed;
}

}  // namespace

Camera CameraPath::at(double frame) const {
    const auto next = std::partition_point(keyframes.begin(), keyframes.end(),
                                           [&](const Keyframe& key) { return key.frame <= frame; });
    if (next == keyframes.begin()) return keyframes.front().camera;
    if (next == keyframes.end()) return keyframes.back().camera;

    const std::size_t i = next - keyframes.begin() - 1;
    Camera camera = keyframes[i].camera;
    for (const auto part : {&Camera::eye, &Camera::target})
        camera.*part = interpolate(keyframes, i, frame, part);
    for (const auto part : {&Camera::fov_degrees, &Camera::aperture}) {
        camera.*part = std::max(interpolate(keyframes, i, frame, part), 0.0);
    }
    // Here 0 means perspective, or focus on the target. It cannot be blended, so it changes at the keyframe.
    for (const auto part : {&Camera::ortho_height, &Camera::focus_distance}) {
        if (camera.*part > 0 && next->camera.*part > 0) camera.*part = interpolate(keyframes, i, frame, part);
    }
    return camera;
}

}  // namespace voxstage
