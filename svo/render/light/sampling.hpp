#pragma once

#include <cmath>
#include <numbers>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "svo/util/host_device.hpp"

// Maps from uniform random numbers to points and directions. Every density is per steradian.
namespace voxstage {

inline constexpr float kPi = std::numbers::pi_v<float>;

SVO_HOST_DEVICE float square(float value) {
    return value * value;
}

SVO_HOST_DEVICE float safe_sqrt(float value) {
    return sqrtf(value > 0 ? value : 0);
}

/// The point `turn` (0 to 1) of the way round the unit circle from (-1, 0), to within 1e-6. The series of the
/// half angle are several times cheaper than sinf and cosf, which must reduce any argument.
SVO_HOST_DEVICE glm::vec2 circle_point(float turn) {
    const float x = kPi * (turn - 0.5F);
    const float xx = x * x;
    float sine = 1;
    float cosine = 1;
    for (int n = 10; n > 0; n -= 2) {
        sine = 1 - sine * xx * (1 / static_cast<float>(n * (n + 1)));
        cosine = 1 - cosine * xx * (1 / static_cast<float>(n * (n - 1)));
    }
    sine *= x;
    return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

SVO_HOST_DEVICE glm::vec2 disc_point(glm::vec2 random) {
    return circle_point(random.y) * sqrtf(random.x);
}

/// An orthonormal basis around a unit vector (Duff et al. 2017).
struct Basis {
    glm::vec3 x, y, z;

    SVO_HOST_DEVICE static Basis around(glm::vec3 z) {
        const float sign = copysignf(1, z.z);
        const float a = -1 / (sign + z.z);
        const float b = z.x * z.y * a;
        return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
    }

    SVO_HOST_DEVICE glm::vec3 to_world(glm::vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    SVO_HOST_DEVICE glm::vec3 to_local(glm::vec3 v) const {
        return {glm::dot(v, x), glm::dot(v, y), glm::dot(v, z)};
    }
};

/// About +Z, with density z / pi.
SVO_HOST_DEVICE glm::vec3 cosine_direction(glm::vec2 random) {
    return {disc_point(random), sqrtf(1 - random.x)};
}

/// Uniform over the cap about +Z that is `height` high, with density 1 / (2 pi height).
SVO_HOST_DEVICE glm::vec3 cap_direction(float height, glm::vec2 random) {
    const float drop = height * random.x;
    return {circle_point(random.y) * safe_sqrt(drop * (2 - drop)), 1 - drop};
}

/// Veach's power heuristic: the weight of a sample drawn with density `own`, where `other` competes.
SVO_HOST_DEVICE float mis_weight(float own, float other) {
    return 1 / (1 + square(other / own));
}

/// A direction in which to look for light.
struct LightSample {
    glm::vec3 direction{0, 0, 1};
    float distance = 0;
    glm::vec3 radiance{0};
    float pdf = 0;  // 0 if there is none.
};

}  // namespace voxstage
